import io
import pickle
import shutil
import sys
import tarfile

import numpy as np
import pytest

from skfairsum import FairSumTransformer
from skfairsum._core.runtime import tensorflow
from skfairsum.encoders import (
    HubEncoder,
    OnnxEncoder,
    SentenceEncoder,
    StaticEncoder,
    _base,
    _static,
)
from tests.helpers import QUICK, HashingEncoder, run_python
from tests.loopback import Reply

SENTENCES = ["The kitchen floor was dirty.", "Clean the greasy tiles.", "The exam was long."]


@pytest.fixture(scope="module")
def saved_model(tmp_path_factory):
    tf = tensorflow()

    class Stub(tf.Module):
        def __init__(self):
            self.table = tf.Variable(np.random.default_rng(0).normal(size=(97, 16)).astype("f"))

        @tf.function(input_signature=[tf.TensorSpec([None], tf.string)], autograph=False)
        def __call__(self, sentences):
            return tf.gather(self.table, tf.strings.to_hash_bucket_fast(sentences, 97))

    folder = tmp_path_factory.mktemp("saved_model")
    tf.saved_model.save(Stub(), str(folder))
    return folder


def check_understands(encoder):
    floor, tiles, exam = vectors = encoder.encode(SENTENCES)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert floor @ tiles > floor @ exam + 0.1
    among_others = encoder.encode(["word " * 2000, "\ud800 🙂", "", SENTENCES[0]])
    np.testing.assert_allclose(among_others[-1], floor, atol=1e-6)
    assert np.isfinite(among_others).all()
    assert encoder.encode([]).shape == (0, len(floor))
    assert len(pickle.dumps(encoder)) < 300


def test_static():
    check_understands(StaticEncoder())
    car, shop = StaticEncoder().encode(["I went to the car", "I went to the pawn shop"])
    assert car @ shop == pytest.approx(0.0664, abs=1e-4)  # as wordllama's own README has it


def test_minilm(minilm):
    check_understands(minilm)


def test_minilm_by_name_by_id_and_from_a_folder(minilm, reviews, tmp_path):
    for file in minilm._files():
        shutil.copy(file, tmp_path / file.name)
    few = [column[:60] for column in reviews]
    by_name, by_id, from_folder = (
        list(FairSumTransformer(encoder=encoder, **QUICK).fit_transform(*few))
        for encoder in ("minilm", "Xenova/all-MiniLM-L6-v2", tmp_path)
    )
    assert by_name == by_id == from_folder != list(few[0])


def test_a_failed_onnx_download_says_what_to_do(server, tmp_path):
    code = """
        from skfairsum.encoders import OnnxEncoder
        try:
            OnnxEncoder("nobody/nothing").encode(["A sentence."])
        except OSError as error:
            print(error)
    """
    done = run_python(code, HF_ENDPOINT=server.url, HF_HOME=str(tmp_path), HF_HUB_OFFLINE="0")
    assert "OnnxEncoder(folder)" in done.stdout
    assert server.requests


def test_an_onnx_folder_names_what_it_lacks(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"no tokenizer\.json or model\.onnx"):
        OnnxEncoder(tmp_path).encode(SENTENCES)


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ImportError, match=r"pip install .*\[onnx\]"):
        OnnxEncoder("nobody/nothing").encode(SENTENCES)


def test_hub_from_a_folder_in_a_transformer(saved_model, reviews, unseen, tmp_path):
    fairsum = FairSumTransformer(encoder=saved_model, **QUICK).fit(*reviews)
    assert isinstance(fairsum.encoder_, HubEncoder)
    fairsum.save(tmp_path / "model")
    for copy in (pickle.loads(pickle.dumps(fairsum)), FairSumTransformer.load(tmp_path / "model")):
        assert list(copy.transform(unseen)) == list(fairsum.transform(unseen))


def test_hub_from_a_server(saved_model, server, tmp_path, monkeypatch):
    monkeypatch.setenv("TFHUB_CACHE_DIR", str(tmp_path))
    with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w:gz") as tar:
        tar.add(saved_model, ".")
    server.routes["/model"] = lambda query: Reply(archive.getvalue())
    np.testing.assert_array_equal(
        HubEncoder(f"{server.url}/model").encode(SENTENCES),
        HubEncoder(saved_model).encode(SENTENCES),
    )
    with pytest.raises(OSError, match=r"HubEncoder\(folder\)"):
        HubEncoder(f"{server.url}/absent").encode(SENTENCES)


def test_an_own_encoder_sees_each_distinct_sentence_once(reviews):
    encoder = HashingEncoder()
    assert isinstance(encoder, SentenceEncoder)
    FairSumTransformer(encoder=encoder, **QUICK).fit_transform(*reviews)
    assert len(encoder.seen) == len(set(encoder.seen)) > 50


@pytest.mark.parametrize(
    ("spoil", "message"), [(lambda v: v[1:], "returned shape"), (lambda v: v * np.nan, "NaN")]
)
def test_a_faulty_encoder_is_reported(reviews, spoil, message):
    class Faulty(HashingEncoder):
        def encode(self, sentences):
            return spoil(super().encode(sentences))

    with pytest.raises(ValueError, match=message):
        FairSumTransformer(encoder=Faulty()).fit(*reviews)


def test_splitting_words_first_changes_no_static_token():
    sentences = ["the floor's 2nd-rate (really!)", "naïve café 😀", "地板很干净。 ok", "a | b - c"]
    files = StaticEncoder()._files()
    tokenizers = (_static._load(*files)[0], _base.load_tokenizer(files[0]))
    ours, plain = ([tokenizer.encode(s).ids for s in sentences] for tokenizer in tokenizers)
    assert ours == plain
