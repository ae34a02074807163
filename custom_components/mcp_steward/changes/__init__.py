"""Plans are judged, journalled, approved and applied here."""
