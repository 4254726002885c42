"""Bridges to other toolkits. Each needs its extra, and nothing in the core imports them."""
