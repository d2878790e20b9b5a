"""Topics that a few words give away. A shared topic is a reason to compare two facts, never to retire one."""

from itertools import pairwise

from hitherto.write.words import Word

# Earlier topics win. "_" joins the words of a phrase.
_CUES = {
    "allergy": "allergic allergy allergies intolerant intolerance epipen",
    "name": "my_name 's_name call_me go_by goes_by surname pronouns",
    "medication": "mg mcg dose dosage prescribed prescription medication meds inhaler pills",
    "pay": "salary earn earns wage wages hourly_rate day_rate pay_rise a_raise payslip",
    "rent": "rent mortgage",
    "manager": "my_manager 's_manager report_to reports_to reporting_to my_boss new_boss line_manager "
    "new_manager supervisor foreman",
    "relationship": "married engaged divorced divorce separated broke_up split_up dating single girlfriend "
    "boyfriend fiancé fiancée fiance fiancee widowed wedding newlywed proposed vows going_out_with",
    "home": "live_in lives_in living_in live_at lives_at live_with lives_with live_on lives_on based_in "
    "relocated resides resident moved_house moved_in moved_into moved_out moved_home home_is is_home "
    "new_home my_address 's_address apartment flat unpacked settled_in hometown",
    "work": "work_at works_at work_for works_for work_as works_as working_at working_for working_as employer "
    "employed job promoted promotion hired laid_off redundant retired retirement resigned freelance "
    "freelancing unemployed career job_title first_day",
    "studies": "studying studies student degree graduated phd thesis enrolled dissertation semester",
    "car": "drive drives car truck van pickup",
    "commute": "commute commutes commuting to_work",
    "diet": "vegan vegetarian pescatarian diet meat keto gluten",
    "drink": "coffee tea espresso latte decaf caffeine alcohol sober teetotal drink drinks drinking",
    "smoking": "smoke smokes smoking smoker cigarettes vape vapes vaping",
    "pets": "dog dogs cat cats puppy kitten pet pets",
    "children": "pregnant expecting gave_birth newborn childless",
    "age": "years_old birthday just_turned born",
    "phone number": "phone_number mobile_number",
    "email": "email_address my_email",
    "exercise": "gym workout workouts marathon",
    "deadline": "deadline is_due",
}
_TOPICS = {cue: topic for topic, cues in _CUES.items() for cue in cues.split()}
_ORDER = {topic: rank for rank, topic in enumerate(_CUES)}
_PLACES = frozenset({"city", "country", "state or province"})
_MOVING = frozenset({"moved", "moving", "live", "lives", "living", "home"})


def topic_of(words: list[Word], kinds: tuple[str, ...]) -> str | None:
    lowers = [word.lower for word in words]
    cues = [*lowers, *map("_".join, pairwise(lowers))]
    found = {_TOPICS[cue] for cue in cues if cue in _TOPICS}
    if _PLACES.intersection(kinds) and _MOVING.intersection(lowers):
        found.add("home")
    if found:
        return min(found, key=_ORDER.__getitem__)
    return next((kind for kind in kinds if kind not in _PLACES), None)
