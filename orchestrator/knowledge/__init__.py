"""Document search: `index` finds passages, and `answer` answers from them."""
