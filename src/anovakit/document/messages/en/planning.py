"""Planning a study."""

SENTENCES = {
    "power.groups": (
        "With *n*~=~{n:count} per group ({total:count} in all, in {groups} groups), the power to detect {effect} "
        "is {power:share3}."
    ),
    "power.one_group": "With *n*~=~{n:count} in all, the power to detect {effect} is {power:share3}.",
    "power.f": "*f*~=~{f:3} (η²~=~{eta2:share3})",
    "power.partial": "η²<sub>p</sub>~=~{eta2:share3}",
    "power.correlation": "The measurements are assumed to correlate at {correlation:share}.",
    "power.d": "*d*~=~{d:2}",
    "power.dz": "*d*<sub>z</sub>~=~{d:2}",
    "power.uneven": (
        "With groups of {sizes:count|and 20} ({total:count} in all), the power to detect {effect} is {power:share3}."
    ),
    "power.convention.f": "*f* is the SD of the effect over that of one measurement.",
    "power.convention.partial": (
        "The noncentrality is the error df × η²<sub>p</sub> / (1 - η²<sub>p</sub>), as for a published value."
    ),
    "power.convention.d": "*d* is the difference over the SD of one measurement, and the test is two-sided.",
    "power.convention.dz": (
        "*d*<sub>z</sub> is the mean difference over the SD of the differences, and the test is two-sided."
    ),
    "power.epsilon": "Their sphericity is taken to be ε~=~{epsilon:2}.",
    "power.covariate": "A covariate is assumed to explain {percent:g}% of the error variance.",
    "power.dropout": "*n* counts those enrolled, of whom {percent:g}% are assumed to drop out.",
    "power.test": "The test is *F*({df1:df},~{df2:df}) at α~=~{alpha:g}.",
}
