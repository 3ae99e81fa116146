"""Formats that give a text or its tokens as one record: JSON exports, tables and standoff."""
