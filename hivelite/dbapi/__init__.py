"""The parts behind the connection and the cursor. Each is imported when it is first needed."""
