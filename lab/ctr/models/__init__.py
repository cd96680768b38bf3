"""The click models, a file or a folder each, and their list in `registry`.

Planning a run reads every declaration, so torch and scikit-learn are imported only once a model learns or predicts.
"""
