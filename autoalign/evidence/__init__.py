"""One file for each kind of evidence, all behind the protocol in protocol.py."""
