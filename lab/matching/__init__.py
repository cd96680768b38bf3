"""What search and the click models share: soft-match features, boosted trees and logistic regression."""
