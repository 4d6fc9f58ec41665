"""The preview: laying out and drawing the blocks of `formats/preview`, with the targets as they are now."""
