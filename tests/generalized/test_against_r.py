"""Expected values are R 4.2's (glm, MASS, nnet), and the published betareg fit of Prater's data."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lmteach as lt


def close(ours, theirs, rtol=1e-6):
    assert_allclose(np.ravel(ours), theirs, rtol)


def test_binomial():
    orings = lt.load("orings")
    fit = lt.glm("cbind(Total, 6 - Total) ~ Temperature", orings, "binomial")
    close([fit.coef, fit.se], [11.6629897, -0.216233664, 3.29626315, 0.0531770306])
    close([fit.loglik, fit.aic, fit.null_deviance], [-14.8373938, 33.6747875, 38.8976596])
    close(fit.studentized_residuals[:3], [2.03198241, -1.08799032, -0.80023024])
    close(fit.intervals({"Temperature": 31}), [0.993034155, 0.844471028, 0.999732898])
    close(fit.conf_int(method="profile"), [5.57519513, 18.7375983, -0.33265697, -0.120178995], 1e-4)
    close(fit.ratios()["odds_ratio"], np.exp(-0.216233664))
    close(lt.glm("Total / 6 ~ Temperature", orings, "binomial", weights=[6] * 23).aic, fit.aic)


def test_gamma():
    fit = lt.glm("Volume ~ log(Girth) + log(Height)", lt.load("trees"), "gamma", "log")
    close(fit.studentized_residuals[:3], [0.253738733, 0.440813857, 0.175645274])
    close(fit.cooks_distance[:3], [0.00408289311, 0.0139062579, 0.00269253572])
    close(
        fit.anova()[["deviance", "p"]][:2],
        [7.93311734, 1.05444708e-24, 0.200568609, 5.60366194e-06],
    )
    close([fit.loglik, fit.aic], [-65.950679, 139.901358])
    close(
        fit.conf_int(method="profile")[1:], [1.8359439, 2.12497419, 0.736423516, 1.52826647], 1e-4
    )


def test_negative_binomial():
    quine = lt.load("quine")
    fit = lt.glm("Days ~ Eth + Age", quine, "negative_binomial")
    close(fit.coef, [3.03822321, -0.561087456, -0.385532546, 0.184608038, 0.2550005])
    close(fit.se, [0.195652167, 0.154667216, 0.227412602, 0.231275363, 0.240659804])
    close(
        [fit.k, fit.loglik, fit.aic, fit.null_deviance],
        [1.24914279, -547.900602, 1107.8012, 192.042816],
    )
    test = lt.compare(lt.glm("Days ~ Eth", quine, "negative_binomial"), fit)
    close([test.statistic, test.p_value], [10.8326022, 0.0126663682])
    close(lt.glm("Days ~ Eth", quine, "negative_binomial", k=2).coef, [3.05550402, -0.55555949])


@pytest.mark.parametrize("baseline", [None, "parttime"])
def test_multinomial(baseline):
    women = lt.load("womenlf").astype({"partic": str, "children": str})
    fit = lt.glm("partic ~ hincome + children", women, "multinomial", baseline=baseline)
    close([fit.loglik, fit.aic], [-211.440963, 434.881926])
    close(fit.predict(women[:1]).sort_index(axis=1), [0.0933285784, 0.713626019, 0.193045402], 1e-5)
    if baseline is None:
        close(fit.coef["parttime"], [-3.41512986, 0.104122833, 2.58008641], 1e-5)
        close(fit.se["not.work"], [0.484177453, 0.0280958503, 0.362199248], 1e-5)


def test_beta():
    fit = lt.glm("yield ~ gravity + pressure + temp10 + temp", lt.load("gasoline_yield"), "beta")
    assert_allclose(fit.coef, [-2.6949422, 0.0045412, 0.0304135, -0.0110449, 0.010565], atol=1e-6)
    assert_allclose(fit.se, [0.7625693, 0.0071419, 0.0281007, 0.002264, 0.0005154], atol=1e-6)
    assert_allclose([fit.precision, fit.loglik], [248.24, 75.68], atol=0.006)
    assert "Not a strict GLM" in repr(fit)


def test_quasi_separation():
    fit = lt.glm("HG ~ NV + PI + EH", lt.load("endometrial"), "binomial")
    close([*fit.coef, fit.deviance], [4.30451778, np.nan, -0.0421834033, -2.90260561, 55.3932604])
    close(fit.se, [1.63729863, np.nan, 0.0443319651, 0.845551557])
    close(fit.conf_int(method="profile").loc["NV"], [1.28411179, np.inf])
    assert "So NV would run off" in fit.notes[0]
