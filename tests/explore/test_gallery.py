"""What holds for every explorer. A new file in the gallery is picked up by itself."""

import base64

import pytest

import lmteach as lt
from tests.explore.sweep import sweep

each_explorer = pytest.mark.parametrize("name", dir(lt.explore))


@each_explorer
def test_it_survives_whatever_a_hand_can_do(name):
    sweep(getattr(lt.explore, name)())


@each_explorer
def test_it_opens_the_same_way_each_time_with_words_and_a_small_picture(name):
    explorer, again = getattr(lt.explore, name)(), getattr(lt.explore, name)()
    data, metadata = explorer._repr_mimebundle_()
    assert explorer.title and explorer.instruction
    assert explorer.handles or explorer.offered
    assert data["text/plain"] == repr(again)
    assert str(explorer.readouts) == str(again.readouts)
    assert metadata["image/png"]["alt"] == explorer.description != ""
    picture = base64.b64decode(data["image/png"])
    assert picture.startswith(b"\x89PNG") and len(picture) < 90_000
