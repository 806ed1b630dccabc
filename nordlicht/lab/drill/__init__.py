"""Playing every fault against the real guards, and counting what got through."""
