"""From the stored tables and the cards to the pages of the site."""
