"""Asks MXNet about a call that may make it abort, hang or corrupt its memory."""

import os
import pickle
import resource
import signal
from dataclasses import dataclass

from mxnet.base import MXNetError
from trial import inferred_tensors, mxnet_outputs, mxnet_symbol, named_inputs, with_parameters

SECONDS = 5


@dataclass
class Answer:
    """What lies past the point where MXNet refused or died is None."""

    json: str | None = None
    tensors: dict | None = None
    arrays: dict | None = None  # The call's inputs, and drawn ones for those that it leaves out.
    outputs: dict | None = None
    refusal: str | None = None  # Its message, if it refused before running.


def findings(op, call, draw):
    arrays = named_inputs(call)
    try:
        symbol = mxnet_symbol(op, call)
        yield {"json": symbol.tojson()}
        tensors = inferred_tensors(symbol, arrays)
    except MXNetError as error:
        yield {"refusal": str(error).strip().splitlines()[-1]}
        return
    if tensors:
        arrays = with_parameters(symbol, arrays, tensors, draw)
        yield {"tensors": tensors, "arrays": arrays}
        outputs = mxnet_outputs(symbol, arrays)
        yield {"outputs": dict(zip(symbol.list_outputs(), outputs, strict=True))}


def ask_mxnet(op, call, draw):
    reading, writing = os.pipe()
    child = os.fork()
    if not child:
        try:
            for stream in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            # MXNet's own handlers spend long on a stack trace.
            for name in ("SIGALRM", "SIGSEGV", "SIGBUS", "SIGFPE", "SIGABRT"):
                signal.signal(signal.Signals[name], signal.SIG_DFL)
            signal.alarm(SECONDS)
            with open(writing, "wb") as pipe:
                for finding in findings(op, call, draw):
                    pickle.dump(finding, pipe)
                    pipe.flush()
        finally:
            os._exit(0)
    os.close(writing)
    found = {}
    with open(reading, "rb") as pipe:
        while pipe.peek(1):
            found |= pickle.load(pipe)
    os.waitpid(child, 0)
    return Answer(**found)
