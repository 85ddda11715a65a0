"""The ISGR paper's image classifiers (3 and Appendix B), and their interaction strengths."""
