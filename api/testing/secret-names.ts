export const SECRET_NAMES = `bot_token API-Key privateKey secret_key aws_secret_access_key password_hash password_digest
  passwordDigest passwd hmac_key signing_key Authorization Set-Cookie refresh_tokens SECRET_KEY_BASE smtp_pass
  pin door_pin api_hash telegram_api_hash user_session password1 slack_webhook_link BindPasswordEncrypt`.split(/\s+/)

export const NOT_SECRET_NAMES =
  'input_tokens token_count max_tokens secretary sort_key author boarding_pass pinned spin session_id commit_hash'.split(
    ' ',
  )
