"""Spells out "I joined Siemens" as a change of employer, which the judge takes for joining a club."""

import re

from hitherto.write.words import word_set

_EMPLOYERS = word_set(
    """abb accenture adobe adyen airbnb airbus allianz alphabet amazon amd anthropic apple arm asml
    astrazeneca atlassian audi basf bayer bbc bcg bloomberg bmw boeing bosch bp bytedance canva
    capgemini cisco citi cloudflare cognizant coinbase databricks datadog deepmind dell deloitte disney
    elastic ericsson ey figma ford fujitsu ge google gsk hitachi honda hp hsbc huawei hubspot ibm ikea
    infosys intel intuit jpmorgan klarna kpmg lenovo lg lockheed maersk mastercard mckinsey mercedes
    meta microsoft mozilla nasa nestle nestlé nike nokia novartis nvidia okta openai oracle palantir
    panasonic pfizer philips pwc qualcomm roche salesforce samsung sap servicenow shell shopify siemens
    snowflake sony spacex stripe tcs tencent tesla toyota twilio uber unilever visa vmware volkswagen
    volvo walmart wipro zalando"""
)
_COMPANY_WORDS = word_set(
    """ag analytics consulting corp corporation engineering gmbh holdings inc industries labs limited llc llp
    logistics ltd partners plc robotics software solutions systems technologies"""
)
_JOINED = re.compile(
    r"(?i:\b(?:(?:has|have|just|recently) )*(?P<verb>joined|started at|(?:took|accepted|got) a job at) )"
    r"(?P<name>[A-Z][\w&-]*(?: [A-Z&][\w&-]*){0,3})"
    r"(?=[.,!]|$| (?:as|in|on|last|this|today|yesterday|a|two|three)\b)"
)
_EMPLOYED = re.compile(r"\b(?i:work(?:s|ing)? (?:at|for)|employed by|employer is) [A-Z]")


def with_employer_spelled_out(text: str) -> str:
    """Only where the name is surely an employer's. "I joined Toastmasters" is left to the judge."""
    found = _JOINED.search(text)
    if found is None:
        return text
    name = found["name"].lower().split()
    is_employer = (len(name) == 1 and name[0] in _EMPLOYERS) or name[-1] in _COMPANY_WORDS
    if not (is_employer or "job" in found["verb"]):
        return text
    return f"{text[: found.start()]}started a new job at {text[found.start('name') :]}"


def may_change_employer(old: str, new: str) -> bool:
    return _EMPLOYED.search(old) is not None and _JOINED.search(new) is not None
