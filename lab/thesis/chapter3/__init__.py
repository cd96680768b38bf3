"""word2vec_π: which contexts a word should learn from."""
