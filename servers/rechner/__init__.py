"""Group prices, in Decimal only. Private."""
