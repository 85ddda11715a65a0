from functools import partial

import numpy as np
import pandas as pd
import pytest
import torch
from made_up import picture, write_tar
from PIL import Image

from graphlaw import InputError, strength
from graphlaw.images import training
from graphlaw.images.classifiers import mixer, resnet
from graphlaw.images.folder import read_folder, unpack_cifar
from graphlaw.images.training import Plan, masked_value, strengths_in_training


def write(folder, names):
    for seed, name in enumerate(names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(picture(seed))


def test_the_printed_classifiers_have_their_published_sizes():
    with torch.device("meta"):
        models = resnet(1000, 224, False), mixer(1000, 224, False)
        assert [model(torch.empty(2, 3, 224, 224)).shape for model in models] == [(2, 1000)] * 2
    assert [sum(weight.numel() for weight in model.parameters()) for model in models] == [25_557_032, 18_528_264]


def test_a_folder_as_people_keep_it(tmp_path):
    write(tmp_path, ["Train/cat/a.JPG", "Train/dog/b.png", "Train/dog/._b.png", "Train/dog/notes.txt"])
    write(tmp_path, ["test/unlabelled.png", "val/dog/c.png"])
    train, held_out = read_folder(tmp_path, 16)
    assert (sorted(train.labels), held_out.labels, held_out[0][0].shape) == ([0, 1], [1], (3, 16, 16))
    write(tmp_path, ["val/bird/d.png"])
    with pytest.raises(InputError, match=r"bird.* has no training images"):
        read_folder(tmp_path, 16)


def test_a_folder_of_classes_holds_out_a_tenth(tmp_path):
    write(tmp_path, [f"{k % 2}/{k}.png" for k in range(20)])
    train, held_out = read_folder(tmp_path, 16)
    assert (len(train), len(held_out), len({*train.files, *held_out.files})) == (18, 2, 20)
    train.files[0].write_text("no image")
    with pytest.raises(InputError, match=f"{train.files[0].name} cannot be read"):
        train[0]
    with pytest.raises(InputError, match="at least two classes"):
        read_folder(tmp_path / "0", 16)


def test_cifars_binary_version_keeps_its_pixels_and_the_pickled_one_is_refused(tmp_path):
    planes = np.random.default_rng(0).integers(256, size=(3, 32, 32), dtype=np.uint8)
    records = b"".join(bytes([label]) + planes.tobytes() for label in (3, 7))
    write_tar(tmp_path / "binary.tar.gz", {"c/data_batch_1.bin": records, "c/test_batch.bin": records[3073:]})
    unpack_cifar([tmp_path / "binary.tar.gz"], tmp_path / "images")
    pixels, label = read_folder(tmp_path / "images", 32)[1][0]
    assert (label, np.array_equal(pixels, planes)) == (1, True)
    write_tar(tmp_path / "python.tar.gz", {"c/data_batch_1": b"pickle"})
    with pytest.raises(InputError, match="binary version"):
        unpack_cifar([tmp_path / "python.tar.gz"], tmp_path / "other")


def test_a_linear_classifier_of_two_classes_has_no_interactions_between_patches():
    model, image = torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(108, 2)), torch.rand(3, 6, 6)
    value = masked_value(model, image, 1, 3)
    corner = torch.zeros(3, 6, 6)
    corner[:, :2, 4:] = image[:, :2, 4:]
    with torch.no_grad():
        assert float(value((torch.arange(9) == 2)[None])) == pytest.approx(float(model(corner[None]).diff()), abs=1e-6)
    assert not strength(masked_value(model.double(), image.double(), 1, 3), 9)["strength"].any()


@pytest.mark.parametrize("name", ["resnet", "mixer"])
def test_a_small_classifier_learns_colours(tmp_path, name):
    for k in range(40):
        (tmp_path / str(k % 2)).mkdir(exist_ok=True)
        Image.new("RGB", (16, 16), (200 * (k % 2), 3 * k, 100)).save(tmp_path / str(k % 2) / f"{k}.png")
    table = strengths_in_training(tmp_path, name, Plan(True, None, 16, 40, 2, 1, None, 1), 0)
    assert table.groupby("epoch")["strength"].sum().to_dict() == pytest.approx({0: 1, 2: 1, 10: 1, 40: 1})
    assert table["accuracy"].iloc[-1] == 1


def test_an_interrupted_training_resumes_and_ends_the_same(tmp_path, monkeypatch):
    write(tmp_path / "images", [f"{k % 2}/{k}.png" for k in range(20)])
    run = partial(strengths_in_training, tmp_path / "images", "resnet", Plan(True, None, 16, 4, 2, 1, None, 1), 0)
    whole = run()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(training, "_pace", lambda progress, pace=training._pace: pace(progress) / (progress < 0.7))
        run(checkpoints=tmp_path / "kept")
    assert len(list((tmp_path / "kept").iterdir())) == 1
    pd.testing.assert_frame_equal(run(checkpoints=tmp_path / "kept"), whole, check_exact=True)
