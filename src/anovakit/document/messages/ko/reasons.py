"""Why a test was chosen, the cautions on it, and the checks."""

SENTENCES = {
    # Why this test
    "chosen.requested": '지정한 대로 {method}{method:?을/를} 사용하였다(method="{name}").',
    "chosen.requested.paper": "분석에는 {method}{method:?을/를} 사용하였다.",
    "chosen.random_terms": "모형식에 임의효과 항이 있어 {method}{method:?을/를} 사용하였다.",
    "chosen.random_terms.paper": "분석에는 {method}{method:?을/를} 사용하였다.",
    "spread.borne": (
        "분산은 동일하지 않았으나({evidence}), 집단의 크기가 비슷하고 군집 강건 표준오차로도 각 결과가 확인되었다."
    ),
    "chosen.incomplete": "일부 셀이 결측인 피험자도 포함하기 위하여 {method}{method:?을/를} 사용하였다.",
    "chosen.incomplete.advice": '결측이 없는 피험자만 분석하려면 missing="drop" 옵션을 지정한다.',
    "chosen.unstructured": (
        "일부 셀이 결측인 피험자도 포함하기 위하여, 구형성 가정이 필요 없는 비구조적 공분산의 "
        "{method}{method:?을/를} 사용하였다."
    ),
    "chosen.unstructured.advice": '결측이 없는 피험자만 분석하려면 missing="drop" 옵션을 지정한다.',
    "chosen.blocked": "{because}. 이에 따라 {method}{method:?이/가} 필요하였으나 사용할 수 없었다. {cause}",
    "chosen.fallback": "{because}. 이에 따라 {method}{method:?을/를} 사용하였다.",
    "chosen.fallback.advice": '일반 F 검정을 사용하려면 method="classical" 옵션을 지정한다.',
    "chosen.instead": "대신 {method}{method:?을/를} 사용하였으며, 제1종 오류율이 다소 높을 수 있다.",
    "chosen.default": (
        "가정 점검에서 다른 검정이 필요하다는 근거가 없어({evidence:|semicolon 99}) {method}{method:?을/를} 사용하였다."
    ),
    "chosen.spread_passed": (
        "분산 점검에서 검정을 바꿀 근거가 없어({evidence:|semicolon 99}) {method}{method:?을/를} 사용하였다."
    ),
    "chosen.plain": "분석에는 {method}{method:?을/를} 사용하였다.",
    "chosen.binomial": "종속변수가 이분형이므로 {method}{method:?을/를} 사용하였다.",
    "chosen.binomial.paper": "분석에는 {method}{method:?을/를} 사용하였다.",
    "chosen.binomial.advice": '선형모형을 사용하려면 family="gaussian" 옵션을 지정한다.',
    "chosen.poisson": "분석에는 {method}{method:?을/를} 사용하였다.",
    "chosen.fallback.events": "{because}. 이에 따라 {method}{method:?을/를} 사용하였다.",
    "chosen.fallback.events.advice": '일반 우도비 검정을 사용하려면 method="classical" 옵션을 지정한다.',
    "because.overdispersed": "자료의 분산이 모형이 가정하는 값의 {dispersion:2}배로 과산포가 나타났다(*p*~{p:check_p})",
    "because.dispersion_in_doubt": (
        "일부 결과는 과산포가 없을 때에만 성립하였으며, 산포 모수는 {dispersion:2}{dispersion:?으로/로} 추정되었다"
    ),
    "because.sparse": "사건 또는 비사건의 기대빈도가 5 미만인 집단이 있었다",
    "chosen.like": "{program}의 기본 설정에 따라 {method}{method:?을/를} 사용하였다.",
    "chosen.like.paper": "분석에는 {method}{method:?을/를} 사용하였다.",
    "like.spss": "SPSS",
    "like.afex": "R afex",
    "chosen.fallback.mixed": "{because}. 이에 따라 {method}{method:?을/를} 사용하였다.",
    "chosen.fallback.mixed.advice": '모형 기반 표준오차를 사용하려면 method="classical" 옵션을 지정한다.',
    "slope_added": (
        "{variables:term}의 효과가 {group}에 따라 달라(우도비 χ²~=~{statistic:2}, *p*~{p:check_p}) 이에 대한 임의 "
        "기울기를 모형에 추가하였다."
    ),
    "slope_added.advice": '입력한 모형을 그대로 사용하려면 method="classical" 옵션을 지정한다.',
    "slope_added.unconfirmed": (
        "일부 결과는 {variables:term}의 효과가 모든 {group}에서 같을 때에만 성립하였으나 이 가정이 의심되어(우도비 "
        "χ²~=~{statistic:2}, *p*~{p:check_p}) 이에 대한 임의 기울기를 모형에 추가하였다."
    ),
    "slope_added.unconfirmed.advice": '입력한 모형을 그대로 사용하려면 method="classical" 옵션을 지정한다.',
    "advice.other_method": '{method}{method:?을/를} 사용하려면 method="{name}" 옵션을 지정한다.',
    "because.unequal_spread": "등분산 가정이 충족되지 않았다({evidence})",
    "because.unequal_covariances": "공분산의 동질성 가정이 충족되지 않았다({evidence})",
    "because.not_normal": "잔차의 정규성 가정이 충족되지 않았다({evidence})",
    "because.constant_group": "변동이 전혀 없는 집단이 있어 분산을 통합할 수 없었다",
    "because.simplified": "모형의 가정과 달리 피험자 내 상관이 동일하지 않을 가능성이 있었다",
    "because.small_groups_vary": (
        "작은 집단의 분산이 큰 집단보다 커서, 분산을 통합하면 효과의 분산이 {inflation:1}분의 1로 과소추정될 수 있었다"
    ),
    "because.unconfirmed": (
        "일반 검정의 일부 결과는 등분산일 때에만 성립하였으며, 분산을 통합하지 않으면 효과의 분산이 "
        "{inflation:1}배가 되었다"
    ),
    "because.unconfirmed.far_rows": (
        "일반 검정의 일부 결과는 예측변수의 값이 극단적인 소수의 행에 의존하여, 이들의 분산이 나머지보다 크지 않을 "
        "때에만 성립하였다"
    ),
    "because.unconfirmed.spread": (
        "일반 검정의 일부 결과는 등분산일 때에만 성립하였으나, 한 표준편차가 다른 표준편차의 {ratio:1}배였다"
    ),
    "because.autocorrelated": (
        "{name} 순서로 인접한 행의 잔차가 서로 비슷하였다(Durbin-Watson *d*~=~{statistic:2}, *p*~{p:check_p})"
    ),
    "because.unconfirmed_serial": (
        "일반 검정의 일부 결과는 {name} 순서로 인접한 행이 독립일 때에만 성립하였으나, 이 가정이 "
        "의심되었다(Durbin-Watson *d*~=~{statistic:2}, *p*~{p:check_p})"
    ),
    "centre.medians": "중앙값 기준",
    "centre.means": "평균 기준",
    "evidence.check": "{check}, *p*~{p:check_p}",
    "evidence.passed": "{check} *p*~{p:check_p}",
    "evidence.shape": "왜도 {skewness:2}, 초과 첨도 {kurtosis:2}",
    "evidence.shapiro": "Shapiro-Wilk 검정, *p*~{p:check_p}; 왜도 {skewness:2}",
    "evidence.levene": "{term:spelt}에 따른 Levene 검정, {centre}, *p*~{p:check_p}",
    "evidence.levene.ratio": (
        "{term:spelt}에 따른 Levene 검정, {centre}, *p*~{p:check_p}; 최대 표준편차는 최소의 {ratio:1}배"
    ),
    "obstacle.flat_cells": "{cells:cell|semicolon 6}에는 분산이 없다(행이 하나이거나 값이 모두 같음).",
    "obstacle.exact_row": "모형이 행 {label}에 완전히 적합된다(레버리지 1).",
    "obstacle.exact_subject": "모형이 피험자 {label}에 완전히 적합된다(레버리지 1).",
    "obstacle.exact_somewhere": "모형이 한 행에 완전히 적합된다(레버리지 1).",
    "obstacle.few_clusters": "군집이 {count}개뿐이다.",
    "obstacle.many_columns": "모형의 열 수를 고려할 때 군집이 너무 많다.",
    "obstacle.single_cluster": "단 하나의 군집에 의존하는 효과가 있다.",
    "obstacle.exact_cell": "모형이 {cell:cell}에 완전히 적합된다(레버리지 1).",
    "obstacle.small_blocks": "모수당 행의 수가 너무 적으며, 균형 설계는 이분산에 강건하다.",
    "obstacle.needs_rows": "셀별 요약 통계량만 주어졌다.",
    "not_normal.kept": "잔차의 정규성 가정이 충족되지 않았으나({evidence}), 평균에 대한 검정을 유지하였다.",
    "not_normal.kept_because": (
        "잔차의 정규성 가정이 충족되지 않았다({evidence}). 그러나 {why} 평균에 대한 검정을 유지하였다."
    ),
    "not_ranks.too_few": "관측치가 적어 순위 검정의 검정력이 거의 없으므로",
    "not_ranks.too_many": "관측치가 많아 평균은 정규분포에 가까우므로",
    "not_ranks.tied": "한쪽 끝에 동점이 많아 순위로는 나머지 값의 크기가 드러나지 않으므로",
    "not_ranks.unlike": "순위 검정은 산포의 차이를 위치의 차이로 오인할 수 있으므로",
    "not_ranks.another_story": "순위의 차이가 평균의 차이와 다른 양상을 보이므로",
    "not_ranks.mild": "위배 정도가 순위 검정의 검정력 손실을 감수할 만큼 크지 않으므로",
    "advice.permuted": "순열검정의 결과는 민감도 분석 표에 함께 제시하였다.",
    "ranks.exact": "관측치가 적어 *p*는 χ² 분포 대신 정확검정으로 구하였다.",
    "ranks.permuted": "관측치가 적어 *p*는 χ² 분포 대신 {shuffles:count}회의 순열로 구하였다.",
    "brown_forsythe": (
        "이는 집단이 작거나 분포가 치우쳤거나 변동이 없을 때 제1종 오류율이 높아지거나 계산할 수 없는 Welch 검정을 "
        "대신한 것이다."
    ),
    "box.few_values": (
        "자유도에 비해 집단이 작아, {terms:term|and}에는 분산을 통합하지 않고 그로부터 두 자유도를 추정하는 Box "
        "근사를 적용하였다."
    ),
    "box.always": (
        "잔차가 치우쳤거나 변동이 없는 셀이 있어, {terms:term|and}에는 분산을 통합하지 않고 그로부터 두 자유도를 "
        "추정하는 Box 근사를 적용하였다."
    ),
    "reweighted": (
        "R의 car와 마찬가지로 {terms:term|and}의 제II유형 검정은 분산에 따라 셀을 가중하므로, 상호작용을 주효과로 "
        "오인할 수 있다."
    ),
    "reweighted.paper": "{terms:term|and}의 제II유형 검정에서는 분산에 따라 셀을 가중하였다.",
    "reweighted.advice": '통상의 가설을 검정하려면 df_method="satterthwaite" 옵션도 지정한다.',
    "autocorrelation": "{name} 순서로 인접한 행의 자기상관은 REML로 추정한 결과 {rho:share}{rho:?이었/였}다.",
    "panel": (
        "군집의 단위는 {unit}의 각 수준이다. {terms:term|and}의 검정과 모형 전체의 검정은 군집화할 수 없어 "
        "1차 자기상관을 고려한 검정을 제시하였으며, 시계열이 짧으면 제1종 오류율이 높아진다."
    ),
    "few_values.liberal": (
        "자유도에 비해 집단이 작아 {terms:term|and}에 대한 검정의 제1종 오류율이 크게 높아질 수 있다."
    ),
    "few_values.liberal.advice": '더 안전한 검정을 사용하려면 method="auto" 옵션을 지정한다.',
    "kenward_roger": "Kenward-Roger 자유도는 피험자가 적을 때에도 오류율을 유지한다.",
    "kenward_roger.advice": 'Satterthwaite 자유도를 사용하려면 df_method="satterthwaite" 옵션을 지정한다.',
    "sphericity.tested": "Mauchly *p*~{p:check_p}; Greenhouse-Geisser ε~=~{epsilon:share}",
    "sphericity.untested": "Mauchly 검정은 계산할 수 없음; Greenhouse-Geisser ε~=~{epsilon:share}",
    "sphericity.kept.requested": "지정한 대로 {term:term}의 자유도는 보정하지 않았다({evidence}).",
    "sphericity.kept.requested.paper": "{term:term}의 자유도는 보정하지 않았다({evidence}).",
    "sphericity.kept.chosen": "{term:term}의 자유도는 보정하지 않았다({evidence}).",
    "sphericity.kept.chosen.advice": '보정하려면 correction="gg" 옵션을 지정한다.',
    "sphericity.corrected.requested": "지정한 대로 {term:term}의 자유도에 {correction} 보정을 적용하였다({evidence}).",
    "sphericity.corrected.requested.paper": "{term:term}의 자유도에 {correction} 보정을 적용하였다({evidence}).",
    "sphericity.corrected.chosen": (
        "구형성 가정이 의심되어 {term:term}의 자유도에 {correction} 보정을 적용하였다({evidence})."
    ),
    "sphericity.corrected.chosen.advice": '보정하지 않으려면 correction="none" 옵션을 지정한다.',
    "ss_type.1": "제I유형 제곱합을 사용하여, 먼저 입력된 항을 통제한 상태에서 각 항을 검정하였다.",
    "ss_type.1.advice": "순서와 무관하게 검정하려면 ss_type=2 옵션을 지정한다.",
    "ss_type.2": "제II유형 제곱합을 사용하여, 해당 항을 포함하지 않는 모든 항을 통제한 상태에서 각 항을 검정하였다.",
    "ss_type.2.advice": "SPSS와 JASP의 기본값을 따르려면 ss_type=3 옵션을 지정한다.",
    "ss_type.3": "제III유형 제곱합과 효과 코딩을 사용하여, 나머지 모든 항을 통제한 상태에서 각 항을 검정하였다.",
    "ss_type.3.advice": "R car의 기본값을 따르려면 ss_type=2 옵션을 지정한다.",
    "robust.holds": "함께 실시한 다른 모든 분석({names:|comma 12})에서도 결론은 같았다.",
    "robust.terms": "함께 실시한 다른 모든 분석({names:|comma 12})에서도 각 항의 유의성 여부는 같았다.",
    "robust.pairs": (
        "쌍별 비교의 결과는 분석 방법에 따라 달랐다. 유의한 쌍은 본 분석에서 {count:count}개, {parts:|comma}였다."
    ),
    "robust.pairs.part": "“{name}”에서 {count:count}개",
    "robust.depends": "{terms:term|and}에 대한 결론은 분석 방법에 따라 달랐다.",
    #
    # Cautions
    "unequal_slopes": (
        "{covariate}의 기울기가 집단에 따라 달라(*p*~{p:check_p}), 집단 간 차이는 {covariate}의 값에 따라 달라진다."
    ),
    "unequal_slopes.advice": '이를 반영하려면 모형식 "{formula}"{formula:?을/를} 사용한다.',
    "great_leverage": (
        "레버리지가 큰 관측치가 일부 있어, 기울기의 검정은 이들의 분산이 나머지보다 크지 않다는 가정에 의존한다."
    ),
    "great_leverage.advice": "유의수준에 가까운 p 값은 약한 증거로 보아야 한다.",
    "uncalibrated": "잔차가 치우쳐 있고 집단 간 산포도 다른 것으로 보여, 제1종 오류율이 명목 수준을 넘을 수 있다.",
    "uncalibrated.advice": "유의수준에 가까운 p 값은 약한 증거로 보아야 한다.",
    "curvature": (
        "잔차에 곡선 양상이 나타나(*p*~{p:check_p}) 모형의 선형성과 가법성이 의심되므로, 각 효과는 근삿값이다."
    ),
    "curvature.advice": "종속변수의 변환, 제곱항 또는 상호작용 항을 고려할 수 있다.",
    "not_additive": (
        "효과가 가법적이지 않아(Tukey의 가법성 검정, *p*~{p:check_p}), 각 효과는 서로 다른 효과들의 평균이다."
    ),
    "not_additive.advice": "상호작용 항이나 종속변수의 변환을 고려할 수 있다.",
    "separation": (
        "예측변수가 결과를 완전히 분리하여 Firth 방법으로 유한한 추정값을 구하였으며, 신뢰구간은 대략적인 값이다."
    ),
    "separation.cells": (
        "{cells:cell|semicolon 6}에서 결과가 모두 같아 Firth 방법으로 유한한 추정값을 구하였으며, 신뢰구간은 "
        "대략적인 값이다."
    ),
    "sparse": "사건 또는 비사건의 기대빈도가 5 미만인 셀이 있어 *p* 값은 근삿값이다.",
    "overdispersion_ignored": (
        "자료의 분산이 모형이 가정하는 값의 {dispersion:2}배여서 제1종 오류율이 크게 높아질 수 있다."
    ),
    "linear_probability": "종속변수가 이분형이므로 이 모형은 선형 확률모형이다.",
    "bend": (
        "{name}{name:?과/와} {outcome}의 관계에 모형이 반영하지 않은 곡선 양상이 나타나(*p*~{p:check_p}), "
        "기울기만으로는 이 관계를 충분히 기술할 수 없다."
    ),
    "bend.advice": "곡선을 적합하려면 I({typed}**2) 형태의 제곱항을 추가한다.",
    "autocorrelation_allowed": (
        "{name} 순서로 인접한 행의 잔차가 서로 비슷하여(Durbin-Watson *p*~{p:check_p}) 각 행은 독립이 아니다. "
        "검정에는 이 자기상관을 반영하였다."
    ),
    "shared_id.part": "{term:term}의 검정 결과는 *p*~{own_p:p} 대신 *p*~{p:p}",
    "shared_id.same": "{term:term}의 검정 결과는 여전히 *p*~{p:p}",
    "shared_id": (
        "{name}의 값이 같은 행들은 서로 비슷하였으나(값 {count:count}개, *p*~{p:check_p}) 분석에는 이를 반영하지 "
        "않았다. {name}에 대한 임의 절편을 포함하면 "
        "{parts:|comma}{parts:?이었/였}다."
    ),
    "shared_id.advice": (
        '이를 반영하려면 모형식에 (1|{name}) 항을 추가한다. 개체라면 anova에 subject="{name}" 옵션을 지정해도 된다.'
    ),
    "slope_missing": (
        "자료에 필요한 임의 기울기({term}, *p*~{p:check_p})가 모형에 없어 제1종 오류율이 크게 높아질 수 있다."
    ),
    "slope_missing.advice": '자동으로 추가되게 하려면 method 옵션을 "auto"로 둔다.',
    "autocorrelation_ignored": (
        "{name} 순서로 인접한 행의 잔차가 서로 비슷하여(Durbin-Watson *p*~{p:check_p}) 제1종 오류율이 크게 높아질 수 "
        "있다."
    ),
    "autocorrelation_ignored.advice": '이를 반영하려면 method="ar1" 옵션을 지정한다.',
    "advice.logarithm": (
        "유의수준에 가까운 p 값은 약한 증거로 보아야 한다. 로그 변환 등 종속변수의 변환이 도움이 되는 경우가 많다."
    ),
    #
    # Checks
    "check.shapiro": "Shapiro-Wilk",
    "check.shapiro.detail": "정규성; 왜도 {skewness:2}",
    "check.levene": "Levene",
    "check.levene.detail": "등분산성; {centre}",
    "check.breusch_pagan": "Breusch-Pagan",
    "check.breusch_pagan.detail": "등분산성",
    "check.box_m": "Box의 M",
    "check.box_m.detail": "공분산의 동질성",
    "check.mauchly": "Mauchly",
    "check.mauchly.detail": "구형성; ε~=~{epsilon:share}",
    "check.rank_spread": "순위의 산포",
    "check.rank_spread.detail": "Friedman 검정을 위한 산포의 동질성",
    "check.rank_sphericity": "순위에 대한 Mauchly",
    "check.rank_sphericity.detail": "Friedman 검정을 위한 구형성",
    "check.slopes": "기울기의 동질성",
    "check.slopes.detail": "모든 집단에서 같은 기울기",
    "check.curvature": "곡선성",
    "check.curvature.detail": "선형성과 가법성; 적합값의 제곱",
    "check.bend": "곡선성",
    "check.bend.detail": "직선 관계; 예측변수의 제곱",
    "check.dispersion": "산포",
    "check.dispersion.detail": "Pearson χ² / 자유도",
    "skipped.single_trials": "단일 시행으로는 확인할 수 없음",
    "check.independence": "독립성",
    "check.independence.detail": "값이 같은 행끼리 더 비슷하지 않음",
    "check.durbin_watson": "Durbin-Watson",
    "check.durbin_watson.detail": "인접한 행의 독립성",
    "check.spread_within": "군집 내 산포",
    "check.spread_within.detail": "집단별 군집 내 등분산성",
    "check.random_slope": "임의 기울기",
    "check.random_slope.detail": "모든 군집에서 같은 효과; 우도비",
    "check.adjusted": "{detail}; p에 점검 횟수({count})를 곱함",
    "part.residuals": "잔차",
    "part.subject means": "피험자 평균",
    "part.fitted values": "적합값",
    "part.design": "설계",
    "check_verdict.ok": "충족",
    "check_verdict.violated": "위배",
    "check_verdict.not run": "미실시",
    "skipped.needs_rows": "원자료가 필요함",
    "skipped.exact_fit": "모형이 완전히 적합됨",
    "skipped.too_few": "잔차가 너무 적음",
    "skipped.too_many": "잔차 {most:count}개 초과; 왜도 {skewness:2}, 초과 첨도 {kurtosis:2}",
    "skipped.small_cells": "셀당 행이 너무 적음",
    "skipped.few_subjects": "셀 수에 비해 피험자가 너무 적음",
    "skipped.no_variation": "변동이 너무 작음",
    "skipped.saturated": "모형이 이미 모든 평균을 포함함",
    "skipped.too_large": "항이나 교차 집단이 너무 많아 재적합할 수 없음",
    "skipped.untestable": "검정 불가; {assumed}",
    "independent.rows": "각 행은 서로 독립이라고 가정하였다",
    "independent.series": "{name}에 따른 자기상관을 제외하면 각 행은 독립이라고 가정하였다",
    "independent.subjects": "피험자는 서로 독립이라고 가정하였다",
    "independent.clusters": "{groups:|and}에 의한 군집을 제외하면 각 행은 독립이라고 가정하였다",
}
