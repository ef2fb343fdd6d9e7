"""Documents made from finished results."""
