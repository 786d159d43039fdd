"""scikit-learn's TF-IDF. Only a Worker imports this."""

from sklearn.feature_extraction.text import TfidfVectorizer

__all__ = ["TfidfVectorizer"]
