import pytest
import torch
from torch.nn import functional

from lab.ctr.models.matchers.layers import CrossConvolution, block, sequence, vectors
from lab.ctr.models.matchers.training import count_loss


@pytest.mark.parametrize("similarity", [False, True])
@pytest.mark.parametrize("m", [8, 11])
def test_the_split_cross_convolution_equals_the_plain_one(m, similarity):
    torch.manual_seed(0)
    layer = CrossConvolution(channels=5, filters=7, ad_length=m, similarity=similarity)
    query, ad = torch.randn(2, 5, 3), torch.randn(2, 5, m)
    taps = torch.randn(7, 10, 3)  # one convolution over the joined rows
    with torch.no_grad():
        layer.query.weight.copy_(taps[:, :5].sum(-1, keepdim=True)[:, :, None])
        layer.ad.weight.copy_(taps[:, 5:, None])

    rows = []
    for i in range(3):
        joined = torch.cat([query[..., i, None].expand(-1, -1, m + 2), functional.pad(ad, (1, 1))], dim=1)
        convolved = functional.conv1d(joined, taps, layer.query.bias)
        if similarity:
            cosines = functional.cosine_similarity(query[..., i, None], ad)[:, None]
            pooled = functional.max_pool1d(cosines, layer.pool, ceil_mode=True)
            convolved = convolved + layer.cosine[:, None] * pooled.repeat_interleave(layer.pool, -1)[..., :m]
        rows.append(functional.max_pool1d(convolved.relu(), layer.pool, ceil_mode=True))
    torch.testing.assert_close(
        layer(query[:, :, None], ad.flip(0)[:, :, None], torch.tensor([0, 1]), torch.tensor([1, 0]))[:, :, 0],
        torch.cat(rows, dim=-1),
        atol=1e-5,
        rtol=1e-5,
    )


def test_the_loss_on_counts_is_the_cross_entropy_of_the_single_impressions():
    single = functional.binary_cross_entropy_with_logits(
        torch.tensor([0.3, 0.3, 0.3, -1.0]), torch.tensor([1.0, 1.0, 0.0, 0.0]), reduction="sum"
    )
    torch.testing.assert_close(
        count_loss(torch.tensor([0.3, -1.0]), torch.tensor([2.0, 0.0]), torch.tensor([3.0, 1.0])), single
    )


@pytest.mark.parametrize(("device", "is_contiguous"), [("meta", True), ("cpu", False)])
def test_batch_norm_gets_the_channels_last_only_on_a_cpu(monkeypatch, device, is_contiguous):
    seen = []
    batch_norm = functional.batch_norm

    def watched(given, *arguments):
        seen.append(given.is_contiguous())
        result = batch_norm(given, *arguments)
        result.grad_fn.register_prehook(lambda gradients: seen.append(gradients[0].is_contiguous()))
        return result

    monkeypatch.setattr(functional, "batch_norm", watched)
    layers = block(4).to(device, memory_format=torch.channels_last)
    result = vectors(layers(sequence(torch.ones(3, 5, 4, device=device))))
    result.backward(torch.ones(3, 5, 4, device=device))
    assert seen == [is_contiguous] * 4
