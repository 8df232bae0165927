def frame(text):
    return f"«{text}»"
