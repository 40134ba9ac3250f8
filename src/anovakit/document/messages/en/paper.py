"""What only a manuscript says."""

SENTENCES = {
    # The methods paragraph
    "methods.design": "The data were analysed by {design}, with α~=~{alpha:alpha}.",
    "methods.checks": "These checks were run: {checks:|and}.",
    "methods.independence": "{assumed!c}.",
    "methods.pairs": "Levels were compared by {procedures:|and}.",
    "methods.software": "The software was anovakit {version} on Python {python}, with {packages:|and}.",
}
