"""Problem sets: bundled, generated, downloaded, or the user's own."""
