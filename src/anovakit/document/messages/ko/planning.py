"""Planning a study."""

SENTENCES = {
    "power.groups": (
        "집단별 *n*~=~{n:count}({groups}개 집단, 전체 {total:count})일 때, {effect}의 효과에 대한 검정력은 "
        "{power:share3}이다."
    ),
    "power.one_group": "전체 *n*~=~{n:count}일 때, {effect}의 효과에 대한 검정력은 {power:share3}이다.",
    "power.f": "*f*~=~{f:3} (η²~=~{eta2:share3})",
    "power.partial": "η²<sub>p</sub>~=~{eta2:share3}",
    "power.correlation": "측정값 간 상관은 {correlation:share}{correlation:?으로/로} 가정하였다.",
    "power.d": "*d*~=~{d:2}",
    "power.dz": "*d*<sub>z</sub>~=~{d:2}",
    "power.uneven": (
        "집단 크기가 {sizes:count|comma 20}(전체 {total:count})일 때, {effect}의 효과에 대한 검정력은 "
        "{power:share3}이다."
    ),
    "power.convention.f": "*f*는 효과의 표준편차를 단일 측정값의 표준편차로 나눈 값이다.",
    "power.convention.partial": (
        "비중심 모수는 논문에 보고된 값에서와 같이 오차 자유도 × η²<sub>p</sub> / (1 - η²<sub>p</sub>)이다."
    ),
    "power.convention.d": "*d*는 차이를 단일 측정값의 표준편차로 나눈 값이며, 검정은 양측검정이다.",
    "power.convention.dz": "*d*<sub>z</sub>는 평균 차이를 차이의 표준편차로 나눈 값이며, 검정은 양측검정이다.",
    "power.epsilon": "구형성은 ε~=~{epsilon:2}{epsilon:?으로/로} 가정하였다.",
    "power.covariate": "공변량이 오차 분산의 {percent:g}%를 설명한다고 가정하였다.",
    "power.dropout": "*n*은 등록 인원이며, 이 중 {percent:g}%가 탈락한다고 가정하였다.",
    "power.test": "검정은 유의수준 α~=~{alpha:g}의 *F*({df1:df},~{df2:df}) 검정이다.",
}
