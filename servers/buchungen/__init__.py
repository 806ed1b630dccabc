"""Earlier bookings. Private."""
