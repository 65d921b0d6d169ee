"""xDSL's parser, for text that may be damaged."""

import re
import unicodedata

from xdsl.context import Context
from xdsl.parser import Parser, ParserState
from xdsl.utils.exceptions import ParseError
from xdsl.utils.lexer import Input
from xdsl.utils.mlir_lexer import MLIRLexer


class _Lexer(MLIRLexer):
    # xDSL's own pattern backtracks: it tries every way to divide a string that is never closed.
    _unescaped_characters_regex = re.compile(r'"(?:[^"\\\n\v\f]++|\\["nt\\]|\\[0-9A-Fa-f]{2})*+"')


class LinearParser(Parser):
    """Refuses a malformed string in linear time."""

    def __init__(self, context: Context, text: str, name: str = "<unknown>"):
        # The base class would read the first token with its own lexer.
        super().__init__(context, "", name)
        self._parser_state = ParserState(_Lexer(Input(text, name)))


def explained(error: ParseError) -> str:
    """The lexer's own messages show a character as it is, or not at all."""
    first = error.span.text[:1]
    if error.msg.startswith("Unexpected character") and not "!" <= first <= "~":
        return f"unexpected character U+{ord(first):04X} {unicodedata.name(first, '')}".rstrip()
    if "{first_char}" in error.msg:
        return f"expected a name after {first!r}" + "; a comment starts with //" * (first == "#")
    return error.msg
