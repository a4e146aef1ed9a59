"""Writing an email and handing it to a server. `storage/delivery/mail.py` decides what is sent, and when."""
