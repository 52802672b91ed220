"""Turns an app's config into the Management API's settings for Auth, the Data API and Storage."""

import re
from typing import Any

from supaevals.catalog.app.config import Config
from supaevals.catalog.files import read_text

_POSTGRES_VERSION = 17
_AUTH: dict[str, tuple[str, type]] = {
    "site_url": ("site_url", str),
    "jwt_expiry": ("jwt_exp", int),
    "enable_refresh_token_rotation": ("refresh_token_rotation_enabled", bool),
    "refresh_token_reuse_interval": ("security_refresh_token_reuse_interval", int),
    "enable_anonymous_sign_ins": ("external_anonymous_users_enabled", bool),
    "enable_manual_linking": ("security_manual_linking_enabled", bool),
    "minimum_password_length": ("password_min_length", int),
    "email.enable_signup": ("external_email_enabled", bool),
    "email.double_confirm_changes": ("mailer_secure_email_change_enabled", bool),
    "email.secure_password_change": ("security_update_password_require_reauthentication", bool),
    "email.otp_length": ("mailer_otp_length", int),
    "email.otp_expiry": ("mailer_otp_exp", int),
    "sms.enable_signup": ("external_phone_enabled", bool),
    "sms.enable_confirmations": ("sms_autoconfirm", bool),
    "sms.template": ("sms_template", str),
    "mfa.max_enrolled_factors": ("mfa_max_enrolled_factors", int),
    "mfa.totp.enroll_enabled": ("mfa_totp_enroll_enabled", bool),
    "mfa.totp.verify_enabled": ("mfa_totp_verify_enabled", bool),
    "mfa.phone.otp_length": ("mfa_phone_otp_length", int),
    "mfa.phone.template": ("mfa_phone_template", str),
}
_AUTH_OPPOSITES = {"enable_signup": "disable_signup", "email.enable_confirmations": "mailer_autoconfirm"}
_AUTH_SECONDS = {
    "email.max_frequency": "smtp_max_frequency",
    "sms.max_frequency": "sms_max_frequency",
    "mfa.phone.max_frequency": "mfa_phone_max_frequency",
}
_AUTH_HOURS = {"sessions.timebox": "sessions_timebox", "sessions.inactivity_timeout": "sessions_inactivity_timeout"}
_HOOKS = (
    "before_user_created", "custom_access_token", "mfa_verification_attempt", "password_verification_attempt",
    "send_email", "send_sms",
)  # fmt: skip
_TEMPLATES = ("confirmation", "email_change", "invite", "magic_link", "reauthentication", "recovery")
_LOWER, _UPPER, _DIGITS = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
_PASSWORD_CHARACTERS = {
    "letters_digits": f"{_LOWER}{_UPPER}:{_DIGITS}",
    "lower_upper_letters_digits": f"{_LOWER}:{_UPPER}:{_DIGITS}",
    "lower_upper_letters_digits_symbols": f"{_LOWER}:{_UPPER}:{_DIGITS}:" + "!@#$%^&*()_+-=[]{};'\\\\:\"|<>?,./`~",
}
_LOCAL_GATEWAY = re.compile(r"https?://(host\.docker\.internal|localhost|127\.0\.0\.1|kong)(:\d+)?(?=/functions/v1/)")


def service_settings(config: Config) -> dict[str, dict[str, Any]]:
    if (version := config.get("db.major_version", int, _POSTGRES_VERSION)) != _POSTGRES_VERSION:
        config.warn("db.major_version", f"PostgreSQL is {_POSTGRES_VERSION} here, not {version}")
    services = {
        "auth": _auth(config),
        "postgrest": _data_api(config),
        "storage": {"fileSizeLimit": config.size("storage.file_size_limit")},
    }
    given = {name: {k: v for k, v in each.items() if v is not None} for name, each in services.items()}
    return {name: settings for name, settings in given.items() if settings}


def _data_api(config: Config) -> dict[str, Any]:
    schemas, search_path = (config.get(f"api.{key}", list, None) for key in ("schemas", "extra_search_path"))
    return {
        "db_schema": ",".join(schemas) if schemas else None,
        "db_extra_search_path": None if search_path is None else ",".join(search_path),
        "max_rows": config.get("api.max_rows", int, None),
    }


def _auth(config: Config) -> dict[str, Any]:
    settings: dict[str, Any] = {name: config.get(f"auth.{key}", kind, None) for key, (name, kind) in _AUTH.items()}
    for key, name in _AUTH_OPPOSITES.items():
        if (value := config.get(f"auth.{key}", bool, None)) is not None:
            settings[name] = not value
    for key, name in (_AUTH_SECONDS | _AUTH_HOURS).items():
        if (seconds := config.seconds(f"auth.{key}")) is not None:
            settings[name] = seconds / 3600 if key in _AUTH_HOURS else int(seconds)
    settings["site_url"] = settings["site_url"] or None
    settings["uri_allow_list"] = ",".join(config.get("auth.additional_redirect_urls", list, [])) or None
    if required := config.get("auth.password_requirements", str, ""):
        settings["password_required_characters"] = _PASSWORD_CHARACTERS.get(required)
        if required not in _PASSWORD_CHARACTERS:
            config.warn("auth.password_requirements", f"expected one of {', '.join(_PASSWORD_CHARACTERS)}")
    for hook in _HOOKS:
        if config.get(f"auth.hook.{hook}.enabled", bool, False):
            uri = _LOCAL_GATEWAY.sub("{{API_URL}}", config.get(f"auth.hook.{hook}.uri", str, ""), count=1)
            secrets = config.get(f"auth.hook.{hook}.secrets", str, None)
            settings |= {f"hook_{hook}_enabled": bool(uri), f"hook_{hook}_uri": uri, f"hook_{hook}_secrets": secrets}
    for template in _TEMPLATES:
        key = f"auth.email.template.{template}"
        settings[f"mailer_subjects_{template}"] = config.get(f"{key}.subject", str, None)
        if written := config.get(f"{key}.content_path", str, ""):
            paths = [home / written for home in (config.folder.resolve().parent, config.folder)]
            if path := next((path for path in paths if path.is_file()), None):
                settings[f"mailer_templates_{template}_content"] = read_text(path)
            else:
                config.warn(f"{key}.content_path", f"there is no file {written}")
    return settings
