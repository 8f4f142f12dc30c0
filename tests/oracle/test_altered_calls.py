"""Changes one thing about each operator's random call, which often makes it invalid.

What MXNet runs, we must run with the same results. What its inference refuses, we must refuse. And
the program must always end properly. known_differences.py has the exceptions.
"""

import json

import known_differences as known
import numpy as np
import pytest
from alterations import with_odd_attribute, with_other_dtype, with_other_rank
from calls import CALLS, TRAITS
from calls.draw import Call
from forked import ask_mxnet
from trial import (
    OPERATORS,
    SIZED_BY_SHAPES,
    TRIALS,
    draws,
    dtype_options,
    label_of,
    mxnet_symbol,
    named_inputs,
    tensors_of,
)

pytestmark = pytest.mark.usefixtures("shape_mode")

ALTERATIONS = [with_other_dtype, with_odd_attribute, with_other_rank]


def json_with_attributes(op, valid, attributes):
    """The file for a call that MXNet will not even make."""
    graph = json.loads(mxnet_symbol(op, valid).tojson())
    node = graph["nodes"][-1]
    counts = {k: v for k, v in node.get("attrs", {}).items() if k not in valid.attributes}
    node["attrs"] = counts | {name: str(value) for name, value in attributes.items()}
    return json.dumps(graph)


class AlteredTrial:
    def __init__(self, cli, folder, op, valid, what, call, draw):
        self.cli, self.folder, self.op, self.what, self.call = cli, folder, op, what, call
        self.draw, self.label = draw, f"{what} of {label_of(op, call)}"
        self.mxnet = ask_mxnet(op, call, draw)
        self.model = folder / "call-symbol.json"
        self.model.write_text(self.mxnet.json or json_with_attributes(op, valid, call.attributes))

    def is_in(self, exceptions):
        return known.lists(exceptions, self.op, self.what)

    def program(self, command, *arguments):
        done = self.cli(
            command, self.model, *dtype_options(named_inputs(self.call)), *arguments, status=None
        )
        assert done.returncode in (0, 1, 2), (self.label, done.returncode, done.stderr)
        assert not done.returncode or "error" in done.stdout + done.stderr, self.label
        return done

    def infer(self):
        """The report and None, or None and why there is none."""
        inputs = named_inputs(self.call).items()
        shapes = [f"--shape={name}=({','.join(map(str, x.shape))})" for name, x in inputs]
        done = self.program("infer", "--json", *shapes)
        report = json.loads(done.stdout or "null")
        if not done.returncode:
            return report, None
        return None, report["errors"][0]["message"] if report else done.stderr

    def run(self, arrays):
        """The outputs and None, or None and why there are none."""
        for name, array in arrays.items():
            np.save(self.folder / f"{name}.npy", array)
        inputs = [f"--input={name}={self.folder}/{name}.npy" for name in arrays]
        done = self.program("run", "--output-dir", self.folder / "outputs", *inputs)
        if done.returncode:
            return None, done.stderr
        return {file.stem: np.load(file) for file in (self.folder / "outputs").iterdir()}, None

    def check_refusal(self, message):
        is_stricter = TRAITS[self.op].stricter and self.what != "dtype"
        is_expected = not self.mxnet.outputs or is_stricter or self.is_in(known.REFUSED)
        assert is_expected, f"{self.label}: MXNet runs it, but {message}"

    def check_acceptance(self, report):
        is_expected = (
            not self.mxnet.refusal
            or not report["complete"]  # The attribute adds an input, which nothing describes.
            or known.is_leniency(self.what, self.call, self.mxnet.refusal)
            or self.is_in(known.ACCEPTED)
        )
        assert is_expected, f"{self.label}: we accept it, but MXNet says {self.mxnet.refusal}"

    def check_values(self, ours, expected):
        if not TRAITS[self.op].same_values or known.has_other_values(self.op, self.what, self.call):
            return
        dtypes = [array.dtype for array in [*self.call.inputs, *expected.values()]]
        tolerance = 3e-2 if np.float16 in dtypes else 1e-3
        for name, theirs in expected.items():
            assert ours[name].shape == theirs.shape, self.label
            is_defined = known.defined_elements(theirs)
            pair = (array[is_defined].astype(float) for array in (ours[name], theirs))
            np.testing.assert_allclose(*pair, tolerance, tolerance, err_msg=self.label)

    def check_as_float32(self, ours):
        """For floats that MXNet has no kernel for."""
        if {array.dtype.name for array in self.call.inputs} in ({"float16"}, {"float64"}):
            single = Call([x.astype("float32") for x in self.call.inputs], self.call.attributes)
            answer = ask_mxnet(self.op, single, self.draw)
            if answer.outputs and len(answer.arrays) == len(single.inputs):
                self.check_values(ours, answer.outputs)

    def check(self):
        report, refusal = self.infer()
        if refusal:
            return self.check_refusal(refusal)
        self.check_acceptance(report)
        is_compared = self.mxnet.outputs and not known.has_other_tensors(
            self.op, self.what, self.call
        )
        if is_compared:
            assert tensors_of(report) == self.mxnet.tensors, self.label
        if not OPERATORS[self.op]["runs"]:
            return
        ours, refusal = self.run(self.mxnet.arrays or named_inputs(self.call))
        if refusal:
            self.check_refusal(refusal)
        elif is_compared:
            self.check_values(ours, self.mxnet.outputs)
        elif self.what == "dtype":
            self.check_as_float32(ours)


@pytest.mark.parametrize("alter", ALTERATIONS)
@pytest.mark.parametrize("op", SIZED_BY_SHAPES)
def test_altered_calls_match(cli, tmp_path, op, alter):
    # A fork makes these trials slower than the others.
    for draw in draws(op, 1 + ALTERATIONS.index(alter), count=max(TRIALS // 3, 1)):
        valid = CALLS[op](draw)
        if altered := alter(op, valid, draw):
            AlteredTrial(cli, tmp_path, op, valid, *altered, draw).check()
