def shorten(text, *, width, ending="..."):
    if len(text) <= width:
        return text
    room = width
    return text[:room] + ending
