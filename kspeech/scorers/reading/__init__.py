"""Reading what a reply answers, alike in Korean and English. A reader returns None rather than guess."""
