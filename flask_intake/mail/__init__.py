"""Writing an email and handing it to a server. `storage/mail.py` decides what is sent, and when."""
