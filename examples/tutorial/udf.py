def lower(text: str) -> str:
    return text.lower()
