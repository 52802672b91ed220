"""What the names of tables and columns suggest. Names only tip a judgement: the access itself is always tried.

A name is read by its last word, so `payment_methods` are methods and `email_subject` is a subject.
"""

import re
from collections.abc import Iterable
from functools import cache

from supaevals.database.catalog import Column
from supaevals.database.ownership import stem


def nouns(text: str) -> frozenset[str]:
    return frozenset(map(singular, text.split()))


def singular(word: str) -> str:
    return stem(re.sub("(?<=ss)es$|(?<=us)es$", "", word))


@cache
def parts(name: str) -> tuple[str, ...]:
    """The name's words, in lower case."""
    return tuple(re.findall(r"[a-z]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower())) or ("",)


def snake(name: str) -> str:
    return "_".join(parts(name))


def head(name: str) -> str:
    """The word that says what a table holds. `order_items` hold part of an order."""
    words = [singular(word) for word in parts(name) if not word.isdigit()] or [""]
    while len(words) > 1 and words[-1] in _FILLERS:
        words.pop()
    return words[-1]


def mentions(name: str, wanted: frozenset[str]) -> bool:
    return any(singular(word) in wanted for word in parts(name))


_FILLERS = nouns("items lines entries records details data info history list rows public view v")

PEOPLE = nouns(
    "customers clients patients employees leads subscribers applicants candidates students pupils guests donors"
    " attendees passengers parents children guardians residents borrowers contacts people persons visitors volunteers"
    " registrants participants recipients beneficiaries prospects buyers patrons"
    " clientes pacientes alunos alumnos funcionarios empleados"
)
PRIVATE_THINGS = PEOPLE | nouns(
    "orders payments invoices receipts transactions purchases payouts refunds payroll payslips salaries ledger wallets"
    " messages chats conversations emails inbox notifications diary journals logs audit tickets complaints"
    " appointments bookings reservations applications registrations enquiries inquiries submissions signups rsvps"
    " waitlist prescriptions diagnoses consultations symptoms medical contracts claims loans expenses invitations"
    " invites credentials secrets passwords addresses attendance timesheets grades transcripts"
    " dms sms voicemails cases referrals"
    " pedidos pagamentos pagos mensagens mensajes agendamentos citas reservas"
)
SHOWN_THINGS = nouns(
    "posts articles blogs comments replies likes reactions votes upvotes reviews ratings testimonials follows"
    " followers listings products events leaderboards rankings scores badges achievements threads topics questions"
    " answers polls tags categories courses lessons jobs recipes news announcements faqs pages stories galleries"
    " upvoters likers"
    " campaigns causes communities menus services plans prices games tournaments competitions templates presets"
)
"""Tables with these names are usually written for others to see."""
BUSINESSES = nouns(
    "stores shops branches locations venues restaurants centers centres clinics hospitals pharmacies offices"
    " businesses companies organizations organisations vendors suppliers partners sponsors agencies schools hotels"
    " salons settings config configuration site doctors speakers instructors agents team providers properties"
    " listings events jobs places"
)
PROFILES = nouns("profiles users accounts members players")

_SUFFIX = r"(_(number|no|num|address|hash|hashed|encrypted|enc|plain|value|jsonb?|line|\d+))*$"
_SECRET = re.compile(
    rf"(^|_)(password|passwd|passcode|senha|secret|token|credential|otp|pin|cvv|api_?key"
    rf"|(private|secret|access|license|licence|service_role)_key|(door|access|gate|alarm|reset|verification|recovery)_code)s?{_SUFFIX}"
)
_CONTACT = re.compile(
    r"(^|_)(e_?mail|mail|(tele)?phone|mobile|tel|whatsapp|telefone?|telefono|celular|correo|address|street|endereco"
    rf"|direccion|contact_(number|info|details))(e?s)?{_SUFFIX}"
)
_NO_CONTACT = re.compile(r"(wallet|contract|token|mac|web|from|reply_to|support)_(address|email)")
_INTIMATE = re.compile(
    r"(^|_)(ssn|nin|cpf|dni|aadhaar|iban|passport|dob|birth_?(date|day)|date_of_birth|born_on|nascimento|nacimiento"
    r"|ip|salary|wage|diagnosis|allergies|medications?|medical_\w+|blood_(type|group)|(national|tax)_id|card_(number|last_4)"
    r"|(bank_)?account_number|bank_account|routing|(drivers?|driving)_licen[sc]e|social_security|national_insurance"
    rf"|(shipping|billing|delivery|home)_address|emergency_contact\w*|stripe_customer_id){_SUFFIX}"
)
_SUBJECT = re.compile(r"(?P<who>[a-z]+)_((first|last|full)_)?(name|email|phone|address|ref|number|no)$")
_PERSON_NAME = re.compile(r"(first|last|full|given|family|sur)_?name$")
_SENDER = re.compile(r"(sender|from|sent_by)(_\w+)?$")
_RECIPIENT = re.compile(r"(recipient|receiver|addressee|to|sent_to)(_\w+)?$")
_CORRESPONDENT = re.compile(r"^(sender|recipient|receiver|addressee)(_name)?$|_(handle|user(name)?|nick(name)?)$")
_PLACE_OR_TIME = re.compile(r"date|time|city|station|stop|airport|location|currency|unit|path|url|place|_at$")
SHOP_WINDOW = re.compile(
    r"(^|_)(slug|price|sku|website|logo|bio|cover|thumbnail|image|photo|hours|featured|excerpt|tagline|icon|rating"
    r"|(sort|display)_order|(like|view|vote|comment)s?_count|likes|views|upvotes)($|_)"
)
"""Columns of something that is put on show."""
FREE_TEXT = re.compile(
    r"(^|_)(body|content|notes?|message|transcript|text|entry|advice|remarks|reason|payload|msg|subject)$"
)


def is_secret(column: Column) -> bool:
    is_pin = column.category == "N" and parts(column.name)[-1] in ("pin", "otp", "code")
    return (column.category in "SUA" or is_pin) and bool(_SECRET.search(snake(column.name)))


def has_another_sense(name: str, neighbours: Iterable[str]) -> bool:
    """A token beside its decimals is a currency, and a pin in a list of cities is a postal code."""
    others = set(neighbours)
    if name == "token":
        return bool(others & {"decimals", "symbol", "ticker"})
    return name == "pin" and "city" in others and others <= {"id", "pin", "city", "district", "state", "country"}


def names_a_secret(text: str) -> bool:
    return bool(_SECRET.search(snake(text)))


def is_contact(column: Column) -> bool:
    name = snake(column.name)
    is_text = column.category in "SUA" or (column.category == "N" and "phone" in name)
    return is_text and bool(_CONTACT.search(name)) and not _NO_CONTACT.search(name)


def is_intimate(column: Column) -> bool:
    """Whether the column holds personal data that no business would publish about itself."""
    return column.category != "B" and bool(_INTIMATE.search(snake(column.name)))


def names_a_subject(column: Column) -> bool:
    """Whether the column names someone whom the app keeps records on, as `customer_name` does."""
    match = _SUBJECT.search(snake(column.name))
    who = singular(match["who"] if match else snake(column.name))
    return column.category == "S" and who in PEOPLE | nouns("child tenant payer sender") and who != "contact"


def names_a_person(column: Column) -> bool:
    return bool(_PERSON_NAME.search(snake(column.name))) or names_a_subject(column)


def has_messages(columns: list[Column]) -> bool:
    """Whether the rows pass between people, and not between places, currencies or pages."""
    ends = correspondents(columns)
    are_people = all(_CORRESPONDENT.search(snake(name)) for name in ends)
    has_text = any(column.category == "S" and column.name not in ends for column in columns)
    return bool(ends) and ((are_people and has_text) or any(FREE_TEXT.search(column.name) for column in columns))


def correspondents(columns: list[Column]) -> list[str]:
    """The columns for a sender and a recipient, if there are both."""
    names = [c.name for c in columns if c.category in "SUN" and not _PLACE_OR_TIME.search(snake(c.name))]
    ends = [[name for name in names if pattern.match(snake(name))] for pattern in (_SENDER, _RECIPIENT)]
    return [*ends[0], *ends[1]] if all(ends) else []
