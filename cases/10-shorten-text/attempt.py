def shorten(text, *, width, ending="..."):
    if len(text) <= width:
        return text
    room = width - 3
    return text[:room] + ending
