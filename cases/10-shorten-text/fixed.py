def shorten(text, *, width, ending="..."):
    if len(text) <= width:
        return text
    room = width - len(ending)
    return text[:room] + ending
