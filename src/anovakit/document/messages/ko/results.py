"""The sentences and tables of a report, in Korean.

Fragments nest differently than in English. A `where.*` or `side.*` is a bare noun, to which the sentence adds its
particle. A `verdict` or `because.*` is a finished clause, and a `rival.*` modifies the name of the method after it.
"""

SENTENCES = {
    # Grammar
    "join.and": ", ",
    "join.and.last": " 및 ",
    "join.comma": ", ",
    "join.semicolon": "; ",
    "join.or_with": "; 또는 ",
    "join.times": " × ",
    "join.more": " 외 {count:count}개",
    "named_level": "{factor}~=~{level}",
    "where": "{level}",
    "where.time": "{level}",
    "where.number": "{factor}~{level}",
    "where.code": "{factor}~{level}",
    "where.value": "{factor}~=~{level}",
    "where.named": "{factor}~=~{level}",
    "where.before": "사전",
    "where.after": "사후",
    "named.number": "{factor}~{level}",
    "sentence": "{sentence}.",
    "within": "{cell:where}의 경우, {sentence}.",
    "at_mean": "{name}({value:amount})",
    "at_means": "{point:|and}{point:?을/를} 평균값으로 고정하였을 때, {sentence}.",
    "span.one": "{least:count}",
    "span.range": "{least:count}–{most:count}",
    "caption.note": "주.",
    "caption.caution": "주의.",
    "caption.table": "표",
    "caption.figure": "그림",
    #
    # Headings, and the names of designs
    "title": "{design}: {formula}",
    "heading.result": "분석 결과",
    "heading.why": "검정 선택의 근거",
    "heading.follow_ups": "사후 분석",
    "heading.details": "세부 결과",
    "heading.checks": "가정 점검",
    "heading.notes": "참고 사항",
    "design.regression": "선형 회귀분석",
    "design.binomial": "로지스틱 회귀분석",
    "design.poisson": "포아송 회귀분석",
    "design.one_sample": "일표본 t 검정",
    "design.mixed_model": "선형 혼합모형",
    "design.mixed_model.repeated": "반복측정 혼합모형",
    "design.between": "{ways}배치 {analysis}",
    "design.blocked": "{blocks:|and}{blocks:?을/를} 통제한 {ways}배치 {analysis}",
    "design.within": "{ways} 반복측정 {analysis}",
    "design.mixed": "{ways} 혼합설계 {analysis}",
    "design.anova": "분산분석",
    "design.ancova": "공분산분석",
    "ways.1": "일원",
    "ways.2": "이원",
    "ways.3": "삼원",
    "ways.4": "사원",
    "ways.many": "{count}원",
    #
    # The design, read back
    "outline": (
        "종속변수는 {outcome}{outcome:?이었/였}으며, 모형에는 {roles:|and 2000}{roles:?이/가} 포함되었다. 표본 "
        "크기는 *N*~=~{size}{size:?이었/였}다."
    ),
    "outline.bare": "종속변수는 {outcome}{outcome:?이었/였}다. 표본 크기는 *N*~=~{size}{size:?이었/였}다.",
    "role.factor": "요인인 {name}({levels:count}개 수준: {levels:|comma 6})",
    "role.between": "피험자 간 요인인 {name}({levels:count}개 수준: {levels:|comma 6})",
    "role.within": "피험자 내 요인인 {name}({levels:count}개 수준: {levels:|comma 6})",
    "role.covariates": "공변량인 {names:|comma}",
    "role.predictors": "연속형 예측변수인 {names:|comma}",
    "role.random": "{group}별 임의효과({effects:|comma})",
    "role.random.intercept": "절편",
    "role.random.slope": "{name}의 기울기",
    "count.rows": "{count:count}행",
    "count.subjects": "{count:count}명",
    "count.values": "{count:count}개 관측치(피험자 {subjects:count}명)",
    "count.in_groups": "{total}(집단별 *n*~=~{sizes})",
    "count.in_levels": "{total}(각 항의 집단별 *n*~=~{sizes})",
    "count.in_cells": "{total}(셀별 *n*~=~{sizes})",
    "count.clustered": "{count:count}행({groups:|semicolon})",
    "count.clusters": "{group} {number:count}개 수준, 수준별 {sizes}행",
    "count.clusters.incomplete": "{group} {number:count}개 수준, 수준별 {sizes}행, 불완전한 수준 {incomplete:count}개",
    #
    # Methods: the name in a sentence, the title of its table, a note under that, where its fractional df come
    # from, and how it differs as a rival
    "method.classical": "일반 F 검정",
    "method.classical.title": "일반 F 검정",
    "method.classical.t": "Student의 *t* 검정",
    "method.classical.t.title": "일반 F 검정",
    "method.classical.paired": "대응표본 *t* 검정",
    "method.classical.paired.title": "일반 F 검정",
    "method.classical.one_sample": "일표본 *t* 검정",
    "rival.classical": "분산을 통합하는",
    "method.welch": "Welch 분산분석",
    "method.welch.title": "Welch 분산분석",
    "method.welch.note": "η²<sub>p</sub>은 이 *F* 값과 통상의 자유도로 구하였다.",
    "method.welch.df": "오차 자유도는 집단별 분산으로부터 추정하므로 정수가 아닐 수 있다.",
    "method.welch.t": "Welch의 *t* 검정",
    "method.welch.t.title": "Welch 검정",
    "method.welch.t.df": "자유도는 집단별 분산으로부터 추정하므로 정수가 아닐 수 있다.",
    "method.welch.brown_forsythe": "Brown-Forsythe 검정",
    "method.welch.brown_forsythe.title": "Brown-Forsythe 검정",
    "method.welch.brown_forsythe.note": "η²<sub>p</sub>은 이 *F* 값과 통상의 자유도로 구하였다.",
    "method.welch.brown_forsythe.df": (
        "두 자유도 모두 집단별 분산으로부터 추정하므로(분자 자유도는 Mehrotra 보정) 정수가 아닐 수 있다."
    ),
    "method.welch.james.df": "자유도는 셀별 분산으로부터 추정하므로 정수가 아닐 수 있다.",
    "method.welch.james": "Welch-James 검정",
    "method.welch.james.title": "Welch-James 검정",
    "method.welch.james.note": "η²<sub>p</sub>은 이 *F* 값과 통상의 자유도로 구하였다.",
    "rival.welch": "집단마다 다른 분산을 허용하는",
    "method.hc3": "HC3 강건 표준오차에 의한 F 검정",
    "method.hc3.title": "HC3 강건 표준오차에 의한 F 검정",
    "method.hc3.note": "η²<sub>p</sub>은 이 *F* 값과 통상의 자유도로 구하였다.",
    "method.hc3.small_sample": "HC3 강건 표준오차에 의한 F 검정",
    "method.hc3.small_sample.title": "HC3 강건 표준오차와 소표본 자유도에 의한 F 검정",
    "method.hc3.small_sample.note": "η²<sub>p</sub>은 이 *F* 값과 통상의 자유도로 구하였다.",
    "method.hc3.small_sample.df": (
        "자유도는 효과의 근거가 되는 행의 수를 반영하는 Bell-McCaffrey 소표본 자유도이므로 정수가 아닐 수 있다."
    ),
    "method.cr2": "피험자별 군집 표준오차(CR2)에 의한 F 검정",
    "method.cr2.title": "피험자별 군집 표준오차(CR2)에 의한 F 검정",
    "method.cr2.note": "η²<sub>p</sub>은 이 *F* 값과 통상의 자유도로 구하였다.",
    "method.cr2.df": (
        "자유도는 효과의 근거가 되는 피험자 수를 반영하는 Bell-McCaffrey 소표본 자유도이므로 정수가 아닐 수 있다."
    ),
    "method.cr2.mixed": "군집 강건 표준오차(CR2)를 적용한 선형 혼합모형(REML)",
    "method.cr2.mixed.title": "군집 강건 표준오차(CR2)를 적용한 선형 혼합모형(REML)",
    "method.cr2.mixed.df": (
        "자유도는 효과의 근거가 되는 군집 수를 반영하는 Bell-McCaffrey 소표본 자유도이므로 정수가 아닐 수 있다."
    ),
    "rival.cr2": "피험자나 군집마다 다른 분산을 허용하는",
    "rival.mixed": "모형의 분산을 그대로 사용하는",
    "method.ar1": "오차의 1차 자기상관을 반영한 F 검정",
    "method.ar1.title": "AR(1) 오차에 의한 F 검정",
    "method.ar1.note": "η²<sub>p</sub>은 이 *F* 값과 통상의 자유도로 구하였다.",
    "method.ar1.df": "자유도는 자기상관이 추정값임을 반영하는 Satterthwaite 자유도이므로 정수가 아닐 수 있다.",
    "rival.hc3": "행마다 다른 분산을 허용하는",
    "method.kruskal": "Kruskal-Wallis 검정",
    "method.kruskal.title": "Kruskal-Wallis 검정",
    "method.kruskal.note": "ε² = *H* / (*N* - 1).",
    "rival.kruskal": "평균 대신 순위를 비교하는",
    "method.friedman": "Friedman 검정",
    "method.friedman.title": "Friedman 검정",
    "method.friedman.note": "*W*는 Kendall의 일치도 계수로, χ² / (*N* df)이다.",
    "rival.friedman": "평균 대신 순위를 비교하는",
    "method.permutation": "Freedman-Lane 순열검정",
    "method.permutation.title": "Freedman-Lane 순열검정",
    "rival.permutation": "오차의 정규성을 가정하지 않는",
    "method.mixed": "선형 혼합모형(REML, Satterthwaite 자유도)",
    "method.mixed.title": "선형 혼합모형(REML, Satterthwaite 자유도)",
    "method.mixed.kenward_roger": "선형 혼합모형(REML, Kenward-Roger 자유도)",
    "method.mixed.kenward_roger.title": "선형 혼합모형(REML, Kenward-Roger 자유도)",
    "method.glm.binomial": "우도비 검정에 의한 로지스틱 회귀분석",
    "method.glm.binomial.title": "우도비 검정",
    "method.glm.binomial.note": "*w* = √(χ² / *N*).",
    "method.glm.poisson": "우도비 검정에 의한 포아송 회귀분석",
    "method.glm.poisson.title": "우도비 검정",
    "method.glm.poisson.note": "*w* = √(χ² / 사건 수).",
    "method.quasi.binomial": "준우도 *F* 검정에 의한 로지스틱 회귀분석",
    "method.quasi.binomial.title": "준우도 F 검정",
    "method.quasi.poisson": "준우도 *F* 검정에 의한 포아송 회귀분석",
    "method.quasi.poisson.title": "준우도 F 검정",
    "method.exact.binomial": "Fisher의 정확검정",
    "method.exact.binomial.title": "Fisher의 정확검정",
    "method.exact.binomial.note": "χ²은 우도비 통계량이며, *p*는 정확 유의확률이다.",
    "method.exact.poisson": "발생률 동일성에 대한 정확검정",
    "method.exact.poisson.title": "발생률 동일성에 대한 정확검정",
    "method.exact.poisson.note": "χ²은 우도비 통계량이며, *p*는 정확 유의확률이다.",
    "method.score.binomial": "스코어 검정에 의한 로지스틱 회귀분석",
    "method.score.binomial.title": "스코어 검정",
    "method.score.poisson": "스코어 검정에 의한 포아송 회귀분석",
    "method.score.poisson.title": "스코어 검정",
    "rival.glm": "과산포를 고려하지 않는",
    "rival.exact": "과산포를 고려하지 않는",
    "rival.score": "과산포를 고려하지 않는",
    "analysis.score": "스코어 검정",
    "analysis.glm": "우도비 검정",
    "analysis.exact": "정확검정",
    "analysis.classical": "일반 검정",
    "analysis.welch": "이분산 검정",
    "analysis.hc3": "HC3 표준오차",
    "analysis.cr2": "군집 표준오차",
    "analysis.mixed": "모형 기반 표준오차",
    "analysis.kruskal": "Kruskal-Wallis 검정",
    "analysis.friedman": "Friedman 검정",
    "analysis.permutation": "순열검정",
    "analysis.uncorrected": "자유도 미보정",
    "analysis.gg": "Greenhouse-Geisser 보정",
    "analysis.hf": "Huynh-Feldt 보정",
    "analysis.type 2": "제II유형 제곱합",
    "analysis.type 3": "제III유형 제곱합",
    "analysis.complete cases": "완전 사례 분석",
    "analysis.without outliers": "이상치 제외",
    "correction.none": "",
    "correction.gg": "Greenhouse-Geisser",
    "correction.hf": "Huynh-Feldt",
    "correction.box": "Box",
    #
    # Statistics
    "test.F": "*F*({df1:df},~{df2:df})~=~{statistic:2}, *p*~{p:p}",
    "test.t": "*t*({df:df})~=~{statistic:2}, *p*~{p:p}",
    "test.z": "*z*~=~{statistic:2}, *p*~{p:p}",
    "test.H": "*H*({df1:df})~=~{statistic:2}, *p*~{p:p}",
    "test.chi2": "χ²({df1:df})~=~{statistic:2}, *p*~{p:p}",
    "test.permuted_F": "*F*~=~{statistic:2}, 순열 *p*~{p:p}",
    "test.H.exact": "*H*({df1:df})~=~{statistic:2}, 정확 *p*~{p:p}",
    "test.H.permuted": "*H*({df1:df})~=~{statistic:2}, 순열 *p*~{p:p}",
    "test.chi2.exact": "χ²({df1:df})~=~{statistic:2}, 정확 *p*~{p:p}",
    "test.chi2.permuted": "χ²({df1:df})~=~{statistic:2}, 순열 *p*~{p:p}",
    "symbol.F": "*F*",
    "symbol.H": "*H*",
    "symbol.chi2": "χ²",
    "symbol.permuted_F": "*F*",
    "size": "{name}~=~{value:share_amount}",
    "size.tiny": "{name}~<~.01",
    "size.in_sds": "{name}~=~{value:2}, {confidence} CI [{low:2},~{high:2}]",
    "size.d": "*d*",
    "size.dz": "*d*<sub>z</sub>",
    "size.cohens_w": "*w*",
    "size.w": "{name}~=~{value:amount}",
    "size.w.interval": "{name}~=~{value:amount}, {size_confidence} CI [{low:amount},~{high:amount}]",
    "size.interval": "{name}~=~{value:share_amount}, {size_confidence} CI [{low:share_amount},~{high:share_amount}]",
    "size.approximate": (
        "{name}~=~{value:share_amount}, 근사 {size_confidence} CI [{low:share_amount},~{high:share_amount}]"
    ),
    "size.epsilon2_partial": "ε²<sub>p</sub>",
    "amount.interval": "{amount}, {confidence} CI [{low:amount},~{high:amount}]",
    "amount.b": "*b*~=~{value:amount}",
    "amount.difference": "차이~=~{value:amount}",
    "amount.bare": "{value:amount}",
    "amount.ratio": "비~=~{value:amount}",
    "amount.binomial": "*OR*~=~{value:amount}",
    "amount.poisson": "발생률비~=~{value:amount}",
    "amount.binomial.difference": "위험도 차이~=~{value:amount}",
    "amount.poisson.difference": "발생률 차이~=~{value:amount}",
    "measure.gaussian": "{outcome}의 평균",
    "measure.binomial": "확률",
    "measure.poisson": "발생률",
    "size.eta2": "η²",
    "size.eta2_partial": "η²<sub>p</sub>",
    "size.eta2_generalized": "η²<sub>G</sub>",
    "size.omega2": "ω²",
    "size.omega2_partial": "ω²<sub>p</sub>",
    "size.epsilon2": "ε²",
    "size.kendall_w": "*W*",
    "verdict": "통계적으로 {significant:?유의하였다/유의하지 않았다}",
    "verdict.corrected": "{correction} 보정 후 통계적으로 {significant:?유의하였다/유의하지 않았다}",
    "verdict.box": "Box 근사에서 통계적으로 {significant:?유의하였다/유의하지 않았다}",
    #
    # What was found
    "used": "분석에는 {method}{method:?을/를} 사용하였다.",
    "finding": "{claim}{claim:?은/는} {verdict}, {test}, {size}.",
    "finding.at_means": (
        "{point:|and}{point:?을/를} 평균값으로 고정하였을 때, {claim}{claim:?은/는} {verdict}, {test}, {size}."
    ),
    "finding.at_zero": "{covariates:|and}의 값이 0일 때, {claim}{claim:?은/는} {verdict}, {test}, {size}.",
    "finding.untested": "{term:term}의 효과는 추정할 수 없어 검정하지 않았다.",
    "claim.effect": "{outcome}에 대한 {term:term}의 효과",
    "claim.association": "{term:term}{term:?과/와} {outcome}의 관련성",
    "claim.curve": "{term:term}에 따른 {outcome}의 곡선 관계",
    "claim.interaction": "{term:term} 상호작용 효과",
    "claim.combined": "상호작용을 포함한 {term:|and}의 결합 효과",
    "claim.nested": "{parents:|and}에 내재된 {inner}의 효과",
    "claim.zero": "{term:term}의 수준별 평균과 0의 차이",
    "claim.ranks": "{term:term}에 따른 {outcome}의 순위 차이",
    "slope.plain": "기울기는 {rises:?양/음}의 값이었다, {slope}.",
    "slope.overall": "전체적으로 기울기는 {rises:?양/음}의 값이었다, {slope}.",
    "slope.here": "이때 기울기는 {rises:?양/음}의 값이었다, {slope}.",
    "slope.neutral": "기울기는 {slope}{slope:?이었/였}다.",
    "curve.slope": "{point:|and}{point:?을/를} 평균값으로 고정하였을 때, 기울기는 {rises:?양/음}의 값이었다, {slope}.",
    "curve.slope.neutral": "{point:|and}{point:?을/를} 평균값으로 고정하였을 때, 기울기는 {slope}{slope:?이었/였}다.",
    "curve.bend": "곡선은 직선에서 유의하게 {significant:?벗어났다/벗어나지 않았다}, {test}.",
    "curve.turns": "곡선은 {turns:|comma}{turns:?을/를} 보였다.",
    "curve.peak": "{name}~=~{value:.3g} 부근에서 극댓값",
    "curve.trough": "{name}~=~{value:.3g} 부근에서 극솟값",
    "difference.plain": "평균적으로 {outcome}{outcome:?은/는} {higher}에서 {lower}보다 높았다, {amount}.",
    "difference.overall": "전체적으로 {outcome}{outcome:?은/는} {higher}에서 {lower}보다 높았다, {amount}.",
    "difference.here": "이때 {outcome}{outcome:?은/는} {higher}에서 {lower}보다 높았다, {amount}.",
    "difference.neutral": "{outcome}의 차이({higher:named} - {lower:named})는 {amount}{amount:?이었/였}다.",
    "difference.ratio": "{outcome}의 기하평균은 {higher}에서 {lower}보다 높았다, {amount}.",
    "difference.ratio.neutral": "{higher}의 기하평균을 {lower}의 기하평균과 비교하였다, {amount}.",
    "one_sample": (
        "{outcome}의 평균은 {mean:amount}(*SD*~=~{sd:amount}, {confidence} CI "
        "[{ci_low:amount},~{ci_high:amount}]){mean:?이었/였}다. 평균과 0의 차이는 {verdict}, {test}, *d*~=~{d:2}."
    ),
    "one_sample.advice": "다른 값과 비교하려면 means(null=...)을 호출한다.",
    "difference.mean": "{outcome}의 평균은 {higher}에서 {lower}보다 높았다, {amount}",
    "difference.marginal_mean": "{outcome}의 주변평균은 {higher}에서 {lower}보다 높았다, {amount}",
    "difference.adjusted_mean": "{outcome}의 조정평균은 {higher}에서 {lower}보다 높았다, {amount}",
    "difference.median": "순위는 {higher}에서 {lower}보다 높았다",
    "difference.mean_rank": "순위는 {higher}에서 {lower}보다 높았다",
    "side": "{level:where}",
    "side.mean": "{level:where}(*M*~=~{centre:amount}, *SD*~=~{spread:amount})",
    "side.marginal_mean": "{level:where}(*M*~=~{centre:amount}, *SE*~=~{spread:amount})",
    "side.adjusted_mean": "{level:where}(*M*~=~{centre:amount}, *SE*~=~{spread:amount})",
    "side.median": "{level:where}(*Mdn*~=~{centre:amount})",
    "side.mean_rank": "{level:where}(평균순위~=~{centre:2})",
    "listed.part": "{cell:where}에서 {centre:amount}",
    "listed.mean": "{outcome}의 평균은 {parts:|comma}{parts:?이었/였}다",
    "listed.mean.part": "{cell:where}에서 {centre:amount}(*SD*~=~{spread:amount})",
    "listed.marginal_mean": "{outcome}의 주변평균은 {parts:|comma}{parts:?이었/였}다",
    "listed.marginal_mean.part": "{cell:where}에서 {centre:amount}(*SE*~=~{spread:amount})",
    "listed.adjusted_mean": "{outcome}의 조정평균은 {parts:|comma}{parts:?이었/였}다",
    "listed.adjusted_mean.part": "{cell:where}에서 {centre:amount}(*SE*~=~{spread:amount})",
    "listed.median": "{outcome}의 중앙값은 {parts:|comma}{parts:?이었/였}다",
    "listed.mean_rank": "평균순위는 {parts:|comma}{parts:?이었/였}다",
    "listed.back_transformed": "{outcome}의 역변환 평균은 {parts:|comma}{parts:?이었/였}다",
    "listed.back_transformed.part": "{cell:where}에서 {centre:amount}({confidence} CI [{low:amount},~{high:amount}])",
    "overall.clusters": (
        "급내상관계수는 {icc:share}{icc:?이었/였}다(주변 *R*²~=~{r2_marginal:share}, 조건부 "
        "*R*²~=~{r2_conditional:share})."
    ),
    "overall": "모형은 {outcome} 변동의 {percent:1}%를 설명하였다, {statistics:|comma}.",
    "overall.uncentred": (
        "모형은 0을 기준으로 한(비중심) {outcome} 변동의 {percent:1}%를 설명하였다, {statistics:|comma}."
    ),
    "overall.box": "{test}(통합하지 않은 분산으로 두 자유도를 추정하는 Box 근사)",
    "dissent": "그러나 {parts:|and}에서는 통계적으로 {significant:?유의하였다/유의하지 않았다}.",
    "dissent.method": "{difference} {method}({test})",
    "dissent.uncorrected": "구형성 보정을 하지 않은 분석({test})",
    "dissent.gg": "Greenhouse-Geisser 보정을 적용한 분석({test})",
    "dissent.hf": "Huynh-Feldt 보정을 적용한 분석({test})",
    "dissent.type 2": "셀 크기에 따라 가중하는 제II유형 제곱합 분석({test})",
    "dissent.type 3": "모든 셀을 동일하게 가중하는 제III유형 제곱합 분석({test})",
    "dissent.complete cases": "결측이 없는 피험자만의 분석({test})",
    "dissent.without outliers": "이상치나 영향력이 큰 관측치를 제외한 분석({test})",
    "overall.r2": "*R*²~=~{r2:share_amount}, 수정된 *R*²~=~{r2_adjusted:share_amount}",
    #
    # Follow-ups
    "procedure.tukey": "Tukey 검정",
    "procedure.games-howell": "Games-Howell 검정",
    "procedure.dunn": "Holm 보정을 적용한 Dunn 검정",
    "procedure.wilcoxon": "Holm 보정을 적용한 Wilcoxon 부호순위 검정",
    "procedure.holm": "Holm 보정을 적용한 t 검정",
    "procedure.dunnett": "Dunnett 검정",
    "procedure.scheffe": "Scheffé 검정",
    "procedure.bonferroni": "Bonferroni 보정",
    "procedure.sidak": "Šidák 보정",
    "procedure.fdr_bh": "Benjamini-Hochberg 보정",
    "procedure.none": "보정하지 않은 검정",
    "procedure.lsd": "Fisher의 최소유의차 검정",
    "procedure.duncan": "Duncan의 다중범위 검정",
    "procedure.dunnett-t3": "Dunnett T3 검정",
    "pairs.none": "{procedure} 결과, {factor:term}의 어느 두 수준 간에도 유의한 차이가 없었다.",
    "pairs.none.within": (
        "{procedure} 결과, {by:|and}의 어느 수준에서도 {factor:term}의 수준 간에 유의한 차이가 없었다."
    ),
    "pairs.at_means": "수준 간 비교는 {point:|and}{point:?을/를} 평균값으로 고정하여 실시하였다.",
    "pairs.by": "{by:|and}의 각 수준에서 {procedure}{procedure:?으로/로} 쌍별 비교를 실시하였다.",
    "pairs.means.within": "{cell:where}의 경우, {outcome}의 차이는 {pairs:|comma 99}에서 유의하였다.",
    "pairs.ranks.within": "{cell:where}의 경우, {outcome}의 순위 차이는 {pairs:|comma 99}에서 유의하였다.",
    "pairs.means": (
        "{procedure}{procedure:?으로/로} 사후검정을 실시한 결과, {outcome}의 차이는 {pairs:|comma 99}에서 유의하였다."
    ),
    "pairs.ranks": (
        "{procedure}{procedure:?으로/로} 사후검정을 실시한 결과, {outcome}의 순위 차이는 {pairs:|comma 99}에서 "
        "유의하였다."
    ),
    "pair.means": (
        "{higher:where}~>~{lower:where}(차이~=~{difference:amount}, {confidence} CI [{low:amount},~{high:amount}], "
        "보정된 *p*~{p:p}, *d*~=~{size:2})"
    ),
    "pair.ranks": "{higher:where}~>~{lower:where}(보정된 *p*~{p:p}, *r*~=~{size:share})",
    "pair.ratios": (
        "{higher:where}~>~{lower:where}(비~=~{difference:2}, {confidence} CI [{low:2},~{high:2}], 보정된 *p*~{p:p})"
    ),
    "only_pair.ratios": "비~=~{difference:2}, {confidence} CI [{low:2},~{high:2}], {test}",
    "only_pair": "{outcome}{outcome:?은/는} {higher}에서 {lower}보다 높았다, {statistics}",
    "only_pair.neutral": (
        "{outcome}{outcome:?은/는} {higher}{higher:?과/와} {lower} 간에 유의한 차이가 없었다, {statistics}"
    ),
    "only_pair.means": (
        "차이~=~{difference:amount}, {confidence} CI [{low:amount},~{high:amount}], {test}, *d*~=~{size:2}"
    ),
    "only_pair.ranks": "*p*~{p:p}, *r*~=~{size:share}",
    "pairs.more": "그 밖에 {count:count}개 쌍에서도 유의한 차이가 나타났다.",
    "pairs.inestimable": "전체 {total:count}개 쌍 중 {count:count}개는 자료가 없는 셀이 있어 추정할 수 없었다.",
    "pairs.constant": "양쪽 모두 변동이 없는 {count:count}개 쌍은 검정할 수 없었다.",
    "trend": "{measure}{measure:?은/는} {variable}에 따라 {rises:?증가/감소}하였다(선형 추세, {test})",
    "ratio_a_unit.binomial": "{name}{name:?이/가} 한 단위 증가할 때마다 오즈는 {rises:?증가/감소}하였다, {amount}.",
    "ratio_a_unit.poisson": "{name}{name:?이/가} 한 단위 증가할 때마다 발생률은 {rises:?증가/감소}하였다, {amount}.",
    "ratio_a_unit.neutral": "{name}의 한 단위 증가에 대한 추정값은 {amount}{amount:?이었/였}다.",
    "difference.binomial": "확률은 {higher:where}에서 {lower:where}보다 높았다, {sizes:|semicolon}.",
    "difference.poisson": "발생률은 {higher:where}에서 {lower:where}보다 높았다, {sizes:|semicolon}.",
    "difference.events.neutral": "{lower:named} 대비 {higher:named}의 추정값은 {sizes:|semicolon}{sizes:?이었/였}다.",
    "listed.binomial": "추정 확률은 {parts:|comma}{parts:?이었/였}다",
    "listed.binomial.part": (
        "{cell:where}에서 {centre:share_amount}({confidence} CI [{low:share_amount},~{high:share_amount}])"
    ),
    "listed.poisson": "추정 발생률은 {parts:|comma}{parts:?이었/였}다",
    "listed.poisson.part": "{cell:where}에서 {centre:amount}({confidence} CI [{low:amount},~{high:amount}])",
    "side.binomial": "{level:where}({centre:share_amount})",
    "side.poisson": "{level:where}({centre:amount})",
    "overall.generalised": "모형의 McFadden *R*²은 {r2:share}{r2:?이었/였}다, {test}.",
    "pair.binomial": (
        "{higher:where}~>~{lower:where}(위험도 차이~=~{gap:#.2g}; *OR*~=~{difference:2}, {confidence} CI "
        "[{low:2},~{high:2}], 보정된 *p*~{p:p})"
    ),
    "pair.poisson": (
        "{higher:where}~>~{lower:where}(발생률비~=~{difference:2}, {confidence} CI [{low:2},~{high:2}], 보정된 "
        "*p*~{p:p})"
    ),
    "pair.events": (
        "{higher:where}~>~{lower:where}(차이~=~{difference:amount}, {confidence} CI [{low:amount},~{high:amount}], "
        "보정된 *p*~{p:p})"
    ),
    "only_pair.binomial": (
        "위험도 차이~=~{gap:#.2g}; *OR*~=~{difference:2}, {confidence} CI [{low:2},~{high:2}], {test}"
    ),
    "only_pair.poisson": "발생률비~=~{difference:2}, {confidence} CI [{low:2},~{high:2}], {test}",
    "only_pair.events": "차이~=~{difference:amount}, {confidence} CI [{low:amount},~{high:amount}], {test}",
    "trend.neutral": "{variable}에 따른 {outcome}의 선형 추세는 통계적으로 유의하지 않았다({test})",
    "trend.bent": "{trend}. 또한 그 추이는 {upwards:?아래로/위로} 볼록한 곡선을 보였다(이차 추세, {test})",
    "pairs.other": "나머지 한 쌍의 차이는 통계적으로 유의하지 않았다.",
    "pairs.others": "나머지 {count}개 쌍의 차이는 통계적으로 유의하지 않았다.",
    "slopes": "{variable}의 기울기는 {parts:|comma 99}{parts:?이었/였}다.",
    "slopes.part": "{cell:where}에서 {slope:amount}({confidence} CI [{ci_low:amount},~{ci_high:amount}], {test})",
    "simple_interactions": "{term:term} 단순 상호작용의 검정 결과는 다음과 같다. {parts:|semicolon 99}.",
    "regions": "Johnson-Neyman 분석 결과, {parts:|semicolon}.",
    "regions.none": (
        "Johnson-Neyman 분석 결과, {name}의 효과는 {moderator}의 관측 범위 어디에서도 통계적으로 유의하지 않았다."
    ),
    "regions.slope": (
        "{moderator}{moderator:?이/가} {low:amount}에서 {high:amount} 사이일 때 {name}의 기울기는 유의한 "
        "{rises:?양/음}의 값이었다"
    ),
    "regions.levels": (
        "{moderator}{moderator:?이/가} {low:amount}에서 {high:amount} 사이일 때 {outcome}{outcome:?은/는} "
        "{higher:where}에서 {lower:where}보다 유의하게 높았다"
    ),
    "simple_effects": "{variable}의 단순 주효과 검정 결과는 다음과 같다. {parts:|semicolon 99}.",
    "simple_effects.part": "{cell:where}에서는 {verdict}, {test}",
    "inestimable_at": "{cells:where|and}에서는 추정할 수 없었다.",
    "main_effects_with_care": (
        "상호작용({terms:term|and})이 유의하여 각 주효과는 서로 다른 효과들의 평균이므로, 해석에 주의가 필요하다."
    ),
    #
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
    "shared_id": (
        "각 행을 독립으로 보고 분석하였으나, {name}의 값이 같은 행들은 서로 비슷하였다(값 {count:count}개, "
        "*p*~{p:check_p}). {name}에 대한 임의 절편을 포함하면 {parts:|comma}{parts:?이었/였}다."
    ),
    "shared_id.part": "{term:term}의 검정 결과는 *p*~{own_p:p} 대신 *p*~{p:p}",
    "shared_id.same": "{term:term}의 검정 결과는 여전히 *p*~{p:p}",
    "shared_id.advice": '동일한 개체라면 subject="{name}" 옵션을 지정하거나 모형식에 (1|{name}) 항을 추가한다.',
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
    "independent.subjects": "피험자는 서로 독립이라고 가정하였다",
    "independent.clusters": "{groups:|and}에 의한 군집을 제외하면 각 행은 독립이라고 가정하였다",
    #
    # Notes on the file
    "na_label": "{name}의 {label}{label:?은/는} 결측값으로 읽었다({count:count}행).",
    "na_label.advice": "하나의 수준이라면 따옴표로 묶는다.",
    "error_label": "{name}의 {label}{label:?은/는} 결측값으로 읽었다({count:count}행).",
    "aside": "파일의 {columns:|and} 열은 표 바깥에 있어 읽지 않았다.",
    "survey_rows": "설문 내보내기 파일의 추가 머리글 두 행은 건너뛰었다.",
    "hidden_rows": "시트의 {rows:|and}행은 숨겨져 있으나 다른 행과 같이 분석하였다.",
    "hidden_rows.advice": "행을 제외하려면 ak.read의 skip_rows=에 지정한다.",
    "unsaved_formulas": "{cells:|and}의 수식은 저장된 값이 없어 결측값으로 처리하였다.",
    "unsaved_formulas.advice": "수식이 계산되도록 통합 문서를 열어 저장한다.",
    "title_rows": "파일의 {row}행을 머리글로 인식하였으며, 그 위의 행은 건너뛰었다.",
    "sheet": "{sheet} 시트를 읽었다. 통합 문서에는 {others:|and} 시트도 있으며, sheet= 옵션으로 지정하여 읽을 수 있다.",
    "some_labels": "{name}{name:?은/는} 일부 값에 레이블({labels:|and})이 있으나 숫자로 처리하였다.",
    "some_labels.advice": "결측을 뜻하는 값이 있다면 결측값으로 지정한다.",
    "encoding": "파일은 {encoding} 인코딩으로 읽었다.",
    "encoding.advice": "글자가 깨져 보이면 encoding= 옵션을 지정한다.",
    #
    # Notes on the data
    "rows_dropped": (
        "전체 {total:count}행 중 {count:count}행은 결측값이 있어 제외하였다({by:as.rows_dropped.by|comma})."
    ),
    "rows_dropped.by": "{name} {value:count}개",
    "event": "{outcome}~=~{event}인 경우를 사건으로 보아 1로 코딩하였다.",
    "levels_dropped": "{name} = {levels:|and}에는 사용할 수 있는 행이 없어 해당 수준을 제외하였다.",
    "suspect_code": (
        "{rows:|and}행의 {name} 값({value})은 나머지와 크게 다르다. 숫자로 분석하였으므로, 결측값 코드라면 빈칸으로 "
        "바꾸어야 한다."
    ),
    "suspect_level": "{name}의 {levels:|and}{levels:?은/는} 수준으로 분석하였다.",
    "suspect_level.advice": "결측을 뜻한다면 빈칸으로 바꾼다.",
    "repeating_id": (
        "{name}{name:?은/는} 식별자로 보이며 값이 반복된다(식별자 {ids:count}개, {example}의 경우 {times:count}행). "
        "각 행은 독립으로 처리하였다."
    ),
    "repeating_id.advice": '동일한 개체라면 subject="{name}" 옵션을 지정하거나 모형식에 (1|{name}) 항을 추가한다.',
    "wide": "각 열을 {within:|and}의 셀로 변환하였다: {cells:as.wide.column|semicolon 48}.",
    "wide.column": "{name} → {value:levels}",
    "trials_averaged": "피험자별로 같은 셀에 속한 행은 평균하였다(전체 {rows:count}행, 셀당 {each}행).",
    "subjects_dropped": "피험자 {total:count}명 중 {ids:count}명은 일부 셀에 값이 없어 제외하였다({ids:|comma 30}).",
    "subjects_dropped.advice": '이들을 포함하려면 missing="model" 옵션을 지정한다.',
    "attrition": (
        "피험자 {total:count}명 중 {ids:count}명은 일부 셀에 값이 없었다({ids:|comma 30}). 결측 여부가 관측된 값과는 "
        "관련될 수 있으나 결측된 값 자체와는 무관하다는 임의 결측(MAR) 가정 아래, 관측된 값을 모두 분석에 포함하였다."
    ),
    "no_unstructured.complete": "{why} 결측이 없는 피험자만 분석하였다.",
    "no_unstructured.intercept": "{why}, 대신 모든 값을 포함할 수 있는 피험자별 임의 절편을 사용하였다.",
    "no_unstructured.few_subjects": "비구조적 공분산을 추정하기에는 피험자가 너무 적어",
    "no_unstructured.few_complete": "비구조적 공분산을 추정하기에는 완전한 사례가 너무 적어",
    "no_unstructured.many_cells": "비구조적 공분산을 사용하기에는 피험자 내 셀이 너무 많아",
    "no_unstructured.no_fit": "비구조적 공분산의 혼합모형을 적합할 수 없어",
    "summary": "셀별 평균, 표준편차 및 사례 수로 분석하였으므로, 결과의 정확도는 이 값들의 반올림 정도에 따른다.",
    "engine": "자료를 해당 엔진 안에서 셀 단위로 요약하였으므로, 개별 행이 필요한 점검은 실시하지 않았다.",
    "outliers.rows": (
        "이상치로 판정된 행({labels:|comma 12})은 분석에 포함하였다(스튜던트화 잔차, Bonferroni *p*~<~.05)."
    ),
    "outliers.subjects": (
        "이상치로 판정된 피험자({labels:|comma 12})는 분석에 포함하였다(스튜던트화 잔차, Bonferroni *p*~<~.05)."
    ),
    "influential.rows": "영향력이 큰 행({labels:|comma 12})은 분석에 포함하였다(Cook의 거리 1 초과).",
    "influential.subjects": "영향력이 큰 피험자({labels:|comma 12})는 분석에 포함하였다(Cook의 거리 1 초과).",
    #
    # Notes on the model
    "terms_added": "반복측정 모형은 피험자 내 요인을 다른 모든 항과 교차시키므로 {terms:|and} 항을 추가하였다.",
    "covariates_centred": "{names:|and}{names:?을/를} 평균중심화하였으므로, 피험자 내 효과는 그 평균값에서 검정하였다.",
    "empty_cells": (
        "{cells:cell|or_with 6}에 해당하는 행이 없다. 이에 따라 상호작용의 자유도가 줄어들며, 빈 셀을 포함하는 "
        "평균은 추정할 수 없다."
    ),
    "aliased": (
        "{terms:|and}{terms:?은/는} 부분적으로 교락되어 일부 효과를 구분할 수 없으며, 자유도에는 나머지 효과만 "
        "반영하였다."
    ),
    "untestable": "{terms:|and}{terms:?은/는} 이 자료에서 고유한 자유도가 없어 검정하지 않았다.",
    "collinear": "{terms:|and} 간에 다중공선성이 있어(최대 VIF {most:1}) 개별 효과의 추정이 정밀하지 않다.",
    "boundary": "{groups:|and}의 분산이 0 또는 상관이 ±1로 추정되어, 모형이 경계에서 적합되었다(특이 적합).",
    "boundary.advice": "이 자료에는 더 단순한 임의효과 항이 적절할 수 있다.",
    "constant_cells": "{cells:cell|semicolon 6}에서는 값이 모두 같아 분산이 없다.",
    "constant_cells.several": (
        "{cells:cell|semicolon 6}에서는 각각 값이 모두 같아 분산이 없으므로, 분산을 통합하지 않는 검정으로는 이들을 "
        "서로 비교할 수 없다."
    ),
    "no_intercept": "모형에 절편이 없으므로 각 검정은 평균과 기울기를 0과 비교한다.",
    "tested_at_zero": "{names:|and}{names:?과/와} 상호작용하는 항은 그 값이 0일 때를 기준으로 검정하였다.",
    "tested_at_zero.advice": "평균값에서 검정하려면 center(...)를 사용한다.",
    "exact": "모형이 완전히 적합되어 검정의 기준이 될 오차가 없으므로 F 검정을 제시하지 않았다.",
    "no_error": "모든 피험자가 {terms:|and}에서 완전히 같은 양상을 보여 F 검정을 실시할 수 없었다.",
    #
    # Tables: titles and notes
    "table.cut": "전체 {total:count}행 중 처음 {shown:count}행이며, 전체는 report.{source}에 있다.",
    "table.classical": "분산분석표",
    "table.classical.complete": "결측이 없는 피험자의 분산분석표",
    "table.classical.note": "제{type}유형 제곱합이며, 보정하지 않았다.",
    "table.classical.total": "총제곱합~=~{total:amount}.",
    "table.sizes": "효과크기",
    "table.sizes.classical": "분산분석표에 따른 효과크기",
    "table.sizes.note": (
        "분산분석표에서 구하였다. η² = SS / 모든 SS의 합; η²<sub>p</sub> = SS / (SS + 해당 오차 SS); η²<sub>G</sub> "
        "= SS / (SS + 모든 오차 SS); ω²은 SS에서 df × 오차 MS를 뺀 값으로 계산; *f* = √(η²<sub>p</sub> / (1 - "
        "η²<sub>p</sub>))."
    ),
    "table.sizes.from_f": "η²<sub>p</sub> = *F* df1 / (*F* df1 + df2)이며, 혼합모형에서는 근삿값이다.",
    "table.sizes.biased": "참값을 과대추정하는 η²<sub>p</sub>이 신뢰구간보다 위에 있는 경우에는 구간을 생략하였다.",
    "table.sizes.magnitudes": "작은, 중간, 큰 효과의 기준은 각각 η²<sub>p</sub>~=~.01, .06, .14이다.",
    "table.descriptives": "{outcome}의 기술통계",
    "table.descriptives.clusters": "{group}의 각 수준은 해당 행들의 평균으로 한 번씩만 집계하였다.",
    "table.means.note": "다른 요인의 수준에는 동일한 가중치를 주었다.",
    "table.means.gaussian": "{factor}에 따른 {outcome}의 추정 평균",
    "table.means.binomial": "{factor}에 따른 {outcome}의 추정 확률",
    "table.means.poisson": "{factor}에 따른 {outcome}의 추정 발생률",
    "table.coefficients.binomial": "단위는 로그 오즈이다.",
    "table.coefficients.poisson": "단위는 로그 발생률이다.",
    "table.ratios.binomial": "A / B는 오즈비이다.",
    "table.ratios.poisson": "A / B는 발생률비이다.",
    "table.pairs.events": "A - B는 확률 또는 발생률의 차이이다.",
    "table.means.adjusted": "{point:|and}{point:?을/를} 평균값으로 고정하였다.",
    "table.means.back": "{outcome}에서 역변환한 값이다.",
    "table.scale": "차이는 {outcome} 척도의 값이다.",
    "table.ratios": "비는 기하평균의 비이다.",
    "table.ratios.means": "비는 평균의 비이다.",
    "table.regions": "{variable}의 효과가 유의한 {moderator}의 구간",
    "table.regions.note": "관측 범위 내의 Johnson-Neyman 구간이다. 요인의 효과는 첫째 수준에서 둘째 수준을 뺀 값이다.",
    "table.simple_interactions.within": "{by:|and}의 수준별 {variable}",
    "table.coefficients": "회귀계수",
    "table.coefficients.note": "각 수준은 해당 요인의 첫째 수준과 비교하였다.",
    "table.coefficients.free": "절편이 없으므로 첫째 요인의 계수는 각 수준 자체의 값이며, 0과 비교하였다.",
    "table.pairs": "{factors:term}의 쌍별 비교",
    "table.pairs.within": "{by:|and}의 수준별 {factors:term}의 쌍별 비교",
    "table.pairs.stepwise": "신뢰구간은 Bonferroni 구간이며, 이 절차가 더 많이 기각하는 경우에는 그에 맞게 좁혔다.",
    "table.pairs.by": "{procedure}의 결과이다.",
    "table.pairs.t": "*d*는 차이를 단일 측정값의 표준편차로 나눈 값이다.",
    "table.pairs.dunn": "A - B는 평균순위의 차이이다. *r* = *z* / √*N*.",
    "table.pairs.wilcoxon": "A - B는 차이의 중앙값이며, *r*은 순위 양분 상관계수이다.",
    "table.simple_effects.within": "{by:|and}의 수준별 {variable}의 효과",
    "table.slopes": "{variable}의 기울기",
    "table.slopes.within": "{by:|and}의 수준별 {variable}의 기울기",
    "table.trend": "{variable}에 따른 추세",
    "table.trend.within": "{by:|and}의 수준별 {variable}에 따른 추세",
    "table.trend.note": "{outcome}의 정규직교 대비이며, 각 수준의 값은 {scores}이다.",
    "table.unadjusted": "*p*는 검정 횟수에 대해 보정하지 않았다.",
    "table.checks": "가정 점검 결과",
    "table.sphericity": "구형성",
    "table.sphericity.note": "GG는 Greenhouse-Geisser, HF는 Huynh-Feldt이며, 모두 통합 공분산에서 구하였다.",
    "table.sensitivity": "결론이 불확실한 항의 민감도 분석",
    "table.sensitivity.note": "모든 항의 결과는 report.sensitivity에 있다.",
    "table.components": "분산 성분",
    "table.components.note": (
        "급내상관계수~=~{icc:share}. 주변 *R*²~=~{r2_marginal:share}. 조건부 *R*²~=~{r2_conditional:share}."
    ),
    "table.components.unstructured": "주변 *R*²~=~{r2_marginal:share}. 상관계수는 report.variance_components에 있다.",
    "table.attrition": "탈락 현황: 셀별로 값이 있는 피험자 수",
    #
    # Tables: the heads of columns, and words in cells
    "head.term": "변수",
    "head.df": "자유도",
    "head.df1": "자유도1",
    "head.df2": "자유도2",
    "head.p": "*p*",
    "head.t": "*t*",
    "head.z": "*z*",
    "head.statistic.z": "*z*",
    "head.statistic.quasi": "*t*",
    "head.size.z": "*d*",
    "head.size.quasi": "*d*",
    "axis.difference.z": "{outcome}의 차이와 {confidence} CI",
    "axis.difference.quasi": "{outcome}의 차이와 {confidence} CI",
    "head.n": "*n*",
    "head.b": "*b*",
    "head.f": "*f*",
    "head.ss": "제곱합",
    "head.ms": "평균제곱",
    "head.ss_error": "오차 제곱합",
    "head.df_error": "오차 자유도",
    "head.mean": "평균",
    "head.sd": "표준편차",
    "head.se": "표준오차",
    "head.median": "중앙값",
    "head.slope": "기울기",
    "head.estimate": "추정값",
    "head.trend": "추세",
    "degree.linear": "선형",
    "degree.quadratic": "이차",
    "head.interval": "{confidence} CI",
    "head.size_interval": "η²<sub>p</sub> {size_confidence} CI",
    "head.magnitude": "크기",
    "head.correction": "보정",
    "head.a": "A",
    "head.second": "B",
    "head.difference": "A - B",
    "head.ratio": "A / B",
    "head.from": "시작",
    "head.to": "끝",
    "cell.sign.1": "양(+)",
    "cell.sign.0": "유의하지 않음",
    "cell.sign.-1": "음(-)",
    "head.statistic.t": "*t*",
    "head.statistic.dunn": "*z*",
    "head.statistic.wilcoxon": "*V*",
    "head.size.t": "*d*",
    "head.size.dunn": "*r*",
    "head.size.wilcoxon": "*r*",
    "head.check": "점검",
    "head.of": "대상",
    "head.statistic": "통계량",
    "head.verdict": "판정",
    "head.detail": "내용",
    "head.W": "*W*",
    "head.mauchly_p": "Mauchly *p*",
    "head.eps_gg": "ε GG",
    "head.eps_hf": "ε HF",
    "head.p_gg": "*p* GG",
    "head.p_hf": "*p* HF",
    "head.analysis": "분석",
    "head.agrees": "결론 일치",
    "head.group": "집단",
    "head.effect": "효과",
    "head.variance": "분산",
    "head.correlation": "상관계수",
    "head.subjects": "피험자 수",
    "head.complete": "완전 사례",
    "cell.levels": "{cell:cell}",
    "cell.inestimable": "추정 불가",
    "cell.residual": "오차",
    "cell.total": "전체",
    "cell.total.uncentred": "전체(0 기준)",
    "cell.agrees": "{agrees:?예/아니요}",
    "cell.correlated": "{effect}{effect:?과/와} {with_effect}",
    "magnitude.negligible": "미미함",
    "magnitude.small": "작음",
    "magnitude.medium": "중간",
    "magnitude.large": "큼",
    "script.title": "anovakit이 실시한 {design}. 아래 자료는 분석에 사용된 행이다.",
    #
    # Planning a study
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
