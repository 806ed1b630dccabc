"""From a mail or a text to what it says about the trip. Private."""
