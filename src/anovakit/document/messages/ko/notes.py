"""Notes on the file, the data and the model."""

SENTENCES = {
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
    "repeating_id.advice": (
        '동일한 개체라면 모형식에 (1|{name}) 항을 추가하거나 anova에 subject="{name}" 옵션을 지정한다.'
    ),
    "nested": (
        "{inner}의 수준은 {parents:|and}에 내재된 고정 요인으로 분석하였으므로, 검정 결과는 이 수준들에만 적용된다."
    ),
    "nested.advice": "학급이나 시험구처럼 표집된 수준이라면 모형식의 {inner} 항을 임의효과 (1|{group})로 바꾼다.",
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
}
