"""The words in and under figures."""

SENTENCES = {
    "figure.title": "{by:|and}에 따른 {outcome}.",
    "figure.panel": "{cell:cell}",
    "figure.summary": "{summary}.",
    "figure.summary.data": "{summary}. 옅은 점은 관측값이다.",
    "figure.summary.sample": "{summary}. 옅은 점은 무작위로 추출한 관측값이다.",
    "figure.sampled": "점은 무작위로 추출한 관측값이다.",
    "figure.box": "상자는 중앙값과 사분위수를, 수염은 사분위 범위의 1.5배 이내에 있는 가장 먼 값을 나타낸다.",
    "figure.violin": "윤곽선은 관측값의 밀도를 나타낸다.",
    "figure.model_se": "추정 평균 ±~1~표준오차",
    "figure.se": "평균 ±~1~표준오차",
    "figure.sd": "평균 ±~1~표준편차",
    "figure.within": "평균과 {confidence} 피험자 내 신뢰구간(Cousineau-Morey)",
    "figure.letters": "같은 문자가 없는 {factor} 수준 간에는 유의한 차이가 있다({procedure}, p~<~{alpha:alpha}).",
    "figure.letters.control": (
        "b는 {control}{control:?과/와} 유의한 차이가 있는 {factor} 수준을, a는 그렇지 않은 수준을 나타낸다"
        "({procedure}, p~<~{alpha:alpha})."
    ),
    "figure.brackets": "연결선은 유의한 차이가 있는 {factor} 수준을 나타낸다({procedure}, p~<~{alpha:alpha}).",
    "figure.brackets.control": (
        "연결선은 {control}{control:?과/와} 유의한 차이가 있는 {factor} 수준을 나타낸다"
        "({procedure}, p~<~{alpha:alpha})."
    ),
    "figure.no_pair": "{factor} 수준 간에 유의한 차이는 없었다({procedure}, 유의수준 {alpha:alpha}).",
    "figure.no_pair.control": (
        "{control}{control:?과/와} 유의한 차이가 있는 {factor} 수준은 없었다({procedure}, 유의수준 {alpha:alpha})."
    ),
    "figure.separately": "비교는 {fixed:|and}의 각 수준에서 실시하였다.",
    "figure.stars": "{one}p~<~.05. {two}p~<~.01. {three}p~<~.001.",
    "figure.dagger": "†p~<~{alpha:alpha}.",
    "figure.means": "추정 평균과 {confidence} 신뢰구간",
    "figure.lines": "회귀선과 {confidence} 신뢰대",
    "figure.held": "다른 예측변수는 평균에 고정하였다.",
    "figure.medians": "중앙값과 사분위수",
    "figure.p": "p {p:p}",
    "figure.diagnostics": "잔차 진단. 오차가 정규분포를 따르면 정렬된 각 잔차는 95%의 확률로 띠 안에 놓인다.",
    "figure.quantiles": "정규 Q-Q 도표",
    "figure.against_fitted": "적합값에 따른 잔차",
    "figure.spread": "산포",
    "figure.spread_by_group": "집단별 산포",
    "figure.in_order": "자료 순서에 따른 잔차",
    "figure.leverage": "레버리지",
    "axis.quantile": "정규 분위수",
    "axis.standardized": "표준화 잔차",
    "axis.root_standardized": "√|표준화 잔차|",
    "axis.fitted": "적합값",
    "axis.residual": "잔차",
    "axis.position": "자료 순서",
    "axis.leverage": "레버리지",
    "axis.difference.t": "{outcome}의 차이와 {confidence} 신뢰구간",
    "axis.difference.dunn": "평균 순위의 차이",
    "axis.difference.wilcoxon": "중앙값의 차이",
    "axis.filled": "(채운 점: p < {alpha:alpha}, {procedure})",
    "axis.n": "n",
    "axis.n_per_group": "집단당 n",
    "axis.power": "검정력",
    "legend.f": "f = {f:.3g}",
}
