"""Operations that every importer needs and that deserve no op, as functions of tensors."""
