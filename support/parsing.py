"""xDSL's parser, for text that may be damaged."""

import re

from xdsl.context import Context
from xdsl.parser import Parser, ParserState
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
