"""What a person does to segments, and taking it back."""
