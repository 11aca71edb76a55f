import hashlib
import io
import json
import pickle
import shutil
import sys
import tarfile
import threading
import zipfile

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from skfairsum import FairSumTransformer
from skfairsum._core.runtime import tensorflow
from skfairsum.encoders import (
    HubEncoder,
    OnnxEncoder,
    SentenceEncoder,
    StaticEncoder,
    _base,
    _onnx,
    _static,
)
from tests.helpers import QUICK, ROOT, HashingEncoder, run_python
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


def message(*fields):
    """Protocol buffers, from pairs of a field's number and a small int or its bytes."""

    def varint(n):
        return bytes([n]) if n < 128 else bytes([n % 128 + 128]) + varint(n // 128)

    return b"".join(
        varint(8 * number) + varint(value)
        if isinstance(value, int)
        else varint(8 * number + 2) + varint(len(value)) + value
        for number, value in fields
    )


def tiny_onnx(seed=0, location=b"table.bin"):
    """The files of a model that looks tokens up in a table, which lies outside its graph."""
    stored = message((1, b"location"), (2, location))
    table = message((1, 3), (1, 256), (2, 1), (8, b"table"), (13, stored), (14, 1))
    node = message((1, b"table"), (1, b"input_ids"), (2, b"vectors"), (4, b"Gather"))
    ids, vectors = (
        message((1, name), (2, message((1, message((1, kind))))))
        for name, kind in ((b"input_ids", 7), (b"vectors", 1))
    )
    graph = message((1, node), (2, b"tiny"), (5, table), (11, ids), (12, vectors))
    vocabulary = {"?": 0, "The": 1, "floor": 2}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "?"},
    }
    return {
        "tokenizer.json": json.dumps(tokenizer, indent=1).encode(),
        "onnx/model.onnx": message((1, 8), (7, graph), (8, message((2, 13)))),
        "onnx/table.bin": np.random.default_rng(seed).normal(size=(3, 256)).astype("f").tobytes(),
    }


def folder_of(files, folder):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return OnnxEncoder(folder)


def test_a_fingerprint_ignores_line_endings_but_only_in_text(tmp_path):
    unix = tiny_onnx() | {"onnx/table.bin": b"a\nb"}
    prints = [
        _base.fingerprint(folder_of(unix | change, tmp_path / str(number)))
        for number, change in enumerate(
            [
                {},
                {"tokenizer.json": unix["tokenizer.json"].replace(b"\n", b"\r\n")},
                {"onnx/table.bin": b"a\r\nb"},
            ]
        )
    ]
    assert prints[0] == prints[1] != prints[2]


@pytest.mark.parametrize("there", [b"\n", b"\r\n"])
@pytest.mark.parametrize("here", [b"\n", b"\r\n"])
def test_fingerprints_of_format_1_hold_on_any_platform(tmp_path, there, here):
    files = tiny_onnx()
    then = [files["tokenizer.json"].replace(b"\n", there), files["onnx/model.onnx"]]
    stored = hashlib.sha256(b"".join(hashlib.sha256(file).digest() for file in then)).hexdigest()
    files["tokenizer.json"] = files["tokenizer.json"].replace(b"\n", here)
    assert _base.has_fingerprint(folder_of(files, tmp_path / "same"), stored)
    files["tokenizer.json"] += b" "
    assert not _base.has_fingerprint(folder_of(files, tmp_path / "other"), stored)


def test_onnx_weights_must_lie_beside_the_graph(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"has no absent\.bin"):
        folder_of(tiny_onnx(location=b"absent.bin"), tmp_path / "a").encode(SENTENCES)
    with pytest.raises(ValueError, match="outside its folder"):
        folder_of(tiny_onnx(location=b"../table.bin"), tmp_path / "b").encode(SENTENCES)


def test_onnx_weights_may_be_links_into_a_cache(tmp_path):
    plain = folder_of(tiny_onnx(), tmp_path / "plain")
    (tmp_path / "snapshot/onnx").mkdir(parents=True)
    for number, (name, content) in enumerate(tiny_onnx().items()):
        folder_of({"blob": content}, tmp_path / "blobs" / str(number))
        (tmp_path / "snapshot" / name).symlink_to(tmp_path / "blobs" / str(number) / "blob")
    linked = OnnxEncoder(tmp_path / "snapshot")
    np.testing.assert_array_equal(linked.encode(SENTENCES), plain.encode(SENTENCES))


def test_onnx_telemetry_is_off_before_it_starts(tmp_path):
    (tmp_path / "onnxruntime.py").write_text(
        "import os\n"
        "print(os.environ['ORT_DISABLE_TELEMETRY'])\n"
        "def disable_telemetry_events(): raise SystemExit(print('off'))"
    )
    folder_of(tiny_onnx(), tmp_path / "model")
    code = "from skfairsum.encoders import OnnxEncoder; OnnxEncoder('model').encode(['Fine.'])"
    assert run_python(code, tmp_path, ORT_DISABLE_TELEMETRY="0").stdout.split() == ["1", "off"]


def test_a_saved_model_fetches_its_own_revision_with_its_weights(server, tmp_path):
    def publish(commit, files):
        for name, content in files.items():
            headers = {"X-Repo-Commit": commit, "ETag": hashlib.sha1(content).hexdigest()}
            for revision in ("main", commit):
                path = f"/owner/tiny/resolve/{revision}/{name}"
                server.routes[path] = lambda _, reply=Reply(content, headers=headers): reply  # noqa: B008

    def run(code, machine):
        start = "from skfairsum import FairSumTransformer, encoders\n"
        end = f"\nprint(model.encoder_.encode({SENTENCES}).sum())"
        hub = {"HF_ENDPOINT": server.url, "HF_HOME": str(tmp_path / machine), "HF_HUB_OFFLINE": "0"}
        return run_python(start + code + end, **hub).stdout

    old, new = ROOT / "tests/frozen/release-1/paper.fairsum", tmp_path / "model"
    publish("a" * 40, tiny_onnx(0))
    saved = run(
        f"model = FairSumTransformer.load({str(old)!r})\n"
        "model.encoder_ = encoders.OnnxEncoder('owner/tiny')\n"
        f"model.save({str(new)!r})",
        "first",
    )
    publish("b" * 40, tiny_onnx(1))
    assert run(f"model = FairSumTransformer.load({str(new)!r})", "second") == saved
    with zipfile.ZipFile(new) as archive:
        assert json.loads(archive.read("model.json"))["encoder"]["revision"] == "a" * 40


def test_an_onnx_encoder_pickled_without_a_revision_is_the_same():
    old = OnnxEncoder()
    del vars(old)["revision"]
    assert {pickle.loads(pickle.dumps(old))} == {OnnxEncoder()} != {OnnxEncoder(revision="v1")}


def test_onnx_obeys_thread_limits_and_gives_the_same_vectors(minilm, monkeypatch):
    sentences = ["word " * n for n in range(1, 9)]
    with threadpool_limits(2):
        shared = minilm.encode(sentences)
    used, pooled = set(), _onnx._pooled

    def spy(session, tokens):
        used.add((threading.get_ident(), session.get_session_options().intra_op_num_threads))
        return pooled(session, tokens)

    monkeypatch.setattr(_onnx, "_pooled", spy)
    with threadpool_limits(1):
        np.testing.assert_array_equal(minilm.encode(sentences), shared)
    assert used == {(threading.get_ident(), 1)}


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


@pytest.mark.parametrize("lost", ["saved_model.pb", "variables/variables.index"])
def test_a_half_emptied_hub_folder_is_named(saved_model, tmp_path, lost):
    (shutil.copytree(saved_model, tmp_path / "cache") / lost).unlink()
    with pytest.raises(OSError, match=r"cache is not a whole model.*delete that folder"):
        HubEncoder(tmp_path / "cache").encode(SENTENCES)


def test_a_hub_model_with_unknown_operations_names_tensorflow_text(saved_model, tmp_path):
    graph = shutil.copytree(saved_model, tmp_path / "model") / "saved_model.pb"
    known, unknown = b"StringToHashBucketFast", b"SentencepieceTokenizer"  # of one length
    graph.write_bytes(graph.read_bytes().replace(known, unknown))
    with pytest.raises(ImportError, match="pip install tensorflow-text"):
        HubEncoder(tmp_path / "model").encode(SENTENCES)


def test_a_tf1_hub_model_is_refused(tmp_path):
    v1 = tensorflow().compat.v1
    with v1.Graph().as_default(), v1.Session() as session:
        builder = v1.saved_model.Builder(str(tmp_path / "model"))
        builder.add_meta_graph_and_variables(session, ["serve"])
        builder.save()
    with pytest.raises(ValueError, match="TF1"):
        HubEncoder(tmp_path / "model").encode(SENTENCES)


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
