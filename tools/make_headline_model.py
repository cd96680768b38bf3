"""Train the model of headlines that comes with the lab, in data/headline-model. It fetches `upworthy`."""

from lab.thesis.training.headline_models import NGRAMS, calibrated_job, shipped_model

if __name__ == "__main__":
    print(calibrated_job(NGRAMS).run(shipped_model()).path)
