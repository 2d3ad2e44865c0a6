<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/">
<channel>
<title>Changes in /{{ tree }}/{{ path }}</title>
<link>{{ site }}{{ context.links.to("history", tree, path) }}</link>
<description>The latest commits</description>
{%- for commit in commits %}
<item>
<title>{{ commit.short_id() }} - {{ commit.subject() }}</title>
<link>{{ site }}{{ context.links.revision("commit", tree, "", commit.id) }}</link>
{#- A reader takes the description for HTML, so it is escaped twice. #}
<description>{% filter escape %}{{ commit.message }}
List of files:{% for change in commit.changes %}
/{{ tree }}/{{ change.path() }}{% endfor %}{% endfilter %}</description>
<pubDate>{{ commit.time.strftime("%a, %d %b %Y %H:%M:%S +0000") }}</pubDate>
<dc:creator>{{ commit.author }}</dc:creator>
</item>
{%- endfor %}
</channel>
</rss>
