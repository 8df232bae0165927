class MyUDF:
    """Greets its argument."""

    def evaluate(self, text: str) -> str:
        return f"{text}:HelloWorld"
